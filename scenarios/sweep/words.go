package sweep

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/streamsim/streamsim/internal/text"
	"github.com/streamsim/streamsim/internal/units"
)

// Verdict sums the sweep up in a few sentences, for people. Their wording may change.
func (s *Summary) Verdict() []string {
	extent := fmt.Sprintf("%s: %s", units.Count(s.Runs, "run"), units.Count(s.PointCount, "point"))
	if s.Workflows > 1 {
		extent += " × " + units.Count(s.Workflows, "generated workflow")
	}
	if s.Repeats > 1 {
		extent += " × " + units.Count(s.Repeats, "repeat")
	}
	if s.Missing > 0 {
		return []string{fmt.Sprintf("The sweep is unfinished: it lacks %d of %s.", s.Missing, extent)}
	}
	var verdict []string
	for _, name := range s.Leading {
		title := figures[columnOf(name)].Title
		switch i := slices.IndexFunc(s.Best, func(b Best) bool { return b.Figure == name }); {
		case i >= 0:
			verdict = append(verdict, s.judgement(s.Best[i])+s.winsOf(s.Best[i]))
		case !slices.Contains(s.Measured, name):
			verdict = append(verdict, title+": no run has this figure.")
		case s.PointCount > 1 && s.Failed == 0:
			verdict = append(verdict, title+": the same at every point.")
		case s.PointCount == 1:
			verdict = append(verdict, title+": "+s.format(figures[columnOf(name)].Unit, s.Points[0].Figures[name])+".")
		}
	}
	if s.Failed == s.Runs {
		verdict = []string{"No run succeeded."}
	}
	if s.Failed == 0 {
		return append(verdict, extent+".")
	}
	return append(verdict, fmt.Sprintf("%s. Means leave out %s that failed, the first%s.", extent, units.Count(s.Failed, "run"), text.Shorten(s.firstFailure, 400)))
}

func (s *Summary) judgement(b Best) string {
	figure, axes := figures[columnOf(b.Figure)], grid(s.Axes)
	value, shared := s.format(figure.Unit, b.Estimate), ""
	extreme := "lowest"
	if b.Highest {
		extreme = "highest"
	}
	if common := axes.describe(b.common); common != "" {
		shared = ", all with " + common
	}
	switch {
	case b.Winner:
		return fmt.Sprintf("%s: %s at %s, with %s.", figure.Title, extreme, axes.describe(b.place), value)
	case b.Unsure == 0:
		return fmt.Sprintf("%s: %d points tie for the %s, %s%s.", figure.Title, b.Equal+1, extreme, value, shared)
	case b.Estimate.Samples == 1:
		return fmt.Sprintf("%s: no winner, since one sample of a random run cannot tell a difference from noise; raise sweep.repeats.", figure.Title)
	}
	return fmt.Sprintf("%s: no winner; %d points are within the noise of the %s mean, %s%s.", figure.Title, b.Equal+b.Unsure+1, extreme, value, shared)
}

func (s *Summary) winsOf(b Best) (sentences string) {
	for _, by := range b.By {
		var wins []string
		for _, value := range slices.SortedFunc(maps.Keys(by.Wins), func(a, b string) int { return cmp.Or(by.Wins[b]-by.Wins[a], cmp.Compare(a, b)) }) {
			wins = append(wins, fmt.Sprintf("%s wins %d", value, by.Wins[value]))
		}
		if wins != nil {
			sentences += fmt.Sprintf(" By %s, %s of %s.", grid(s.Axes).shortKey(by.Key), text.List(wins), units.Count(by.Comparisons, "comparison"))
		}
	}
	return sentences
}

// format gives "7.67 ± 0.12 ms", with the digits that the margin justifies.
func (s *Summary) format(unit Unit, e Estimate) string {
	style, scale := units.Style{InSeconds: s.InSeconds}, units.Unit{Size: 1}
	switch unit {
	case Time, Size:
		if scale = style.TimeUnit(e.Mean); unit == Size {
			scale = style.SizeUnit(e.Mean)
		}
		scale.Name = strings.TrimRight(" "+scale.Name, " ")
	case Rate:
		if s.InSeconds {
			scale.Name = "/s"
		}
	case Share, Truth:
		scale = units.Unit{Name: "%", Size: 0.01}
	}
	mean := e.Mean / scale.Size
	if e.Margin == nil || difference(unit, e.Mean+*e.Margin, e.Mean) == 0 {
		if unit == Share || unit == Truth {
			return units.Percent(e.Mean)
		}
		return units.Number(mean) + scale.Name
	}
	margin := *e.Margin / scale.Size
	decimals := 1 - int(math.Floor(math.Log10(margin)))
	if decimals > 9 || decimals < -6 {
		return fmt.Sprintf("%s ± %.2g%s", units.Number(mean), margin, scale.Name)
	}
	return fmt.Sprintf("%.*f ± %.*f%s", max(0, decimals), mean, max(0, decimals), margin, scale.Name)
}

// Table lays out the first points for people: a column for each axis, then the
// leading figures, and the status if some run failed. Its layout may change.
func (s *Summary) Table(mostRows int) (headings []string, rows [][]string) {
	for _, axis := range s.Axes {
		headings = append(headings, grid(s.Axes).shortKey(axis.Key))
	}
	for _, name := range s.Leading {
		headings = append(headings, strings.TrimSuffix(strings.ToLower(figures[columnOf(name)].Title), " in recovery"))
	}
	withStatus := s.Failed+s.Missing > 0
	if withStatus {
		headings = append(headings, "status")
	}
	for _, p := range s.Points[:max(0, min(mostRows, len(s.Points)))] {
		var row []string
		for _, axis := range s.Axes {
			row = append(row, p.Values[axis.Key])
		}
		for _, name := range s.Leading {
			cell := units.None
			if e, exists := p.Figures[name]; exists {
				cell = s.format(figures[columnOf(name)].Unit, e)
			}
			row = append(row, cell)
		}
		if withStatus {
			row = append(row, p.outcome())
		}
		rows = append(rows, row)
	}
	return headings, rows
}

func (p Point) outcome() string {
	switch p.Failed {
	case 0:
		return p.Status
	case p.Runs:
		return p.Status + ": " + p.Reason
	}
	return p.Status + " in " + strconv.Itoa(p.Failed) + " of " + units.Count(p.Runs, "run") + ": " + p.Reason
}
