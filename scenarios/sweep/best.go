package sweep

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/streamsim/streamsim/scenarios/sweep/internal/journal"
)

// Best says where a figure is best, among the points without a failed run.
type Best struct {
	Figure   string            `json:"figure"`
	Highest  bool              `json:"highest"` // higher is better, as for throughput
	At       map[string]string `json:"at"`      // the values of the point with the best mean
	Estimate Estimate          `json:"estimate"`
	// Winner says that this point beats every other, beyond the noise.
	Winner bool `json:"winner"`
	// Equal counts the other points with the same figure in every sample, and
	// Unsure those that the samples cannot tell from it.
	Equal  int `json:"equal"`
	Unsure int `json:"unsure"`

	By []Wins `json:"by"` // for the first few keys whose values are words, if others vary too

	place  []int
	common []int // the place of all those points, with -1 where they differ
}

// Wins compares the values of one key at each combination of the other keys.
type Wins struct {
	Key         string         `json:"key"`
	Comparisons int            `json:"comparisons"`
	Wins        map[string]int `json:"wins"` // by value, beyond the noise; the other comparisons have no winner
}

// judge finds the best points of some figures.
type judge struct {
	*Summary
	rows  *journal.Reader
	names []string
}

func (j judge) all(ctx context.Context) ([]Best, error) {
	const mostKeys = 2
	contests, err := j.decide(ctx, j.PointCount, grid(j.Axes).place)
	keys := 0
	for i, axis := range j.Axes {
		if err == nil && keys < mostKeys && axis.Values[0].Number == nil && len(axis.Values) > 1 && len(axis.Values) < j.PointCount {
			keys++
			err = j.byAxis(ctx, i, contests)
		}
	}
	best := []Best{}
	for _, c := range contests {
		if c.place != nil {
			best = append(best, c.Best)
		}
	}
	return best, err
}

func (j judge) byAxis(ctx context.Context, i int, overall []contest) error {
	axis, others := j.Axes[i], grid(slices.Delete(slices.Clone(j.Axes), i, i+1))
	for n := range overall {
		overall[n].By = append(overall[n].By, Wins{Key: axis.Key, Wins: map[string]int{}})
	}
	for combination := range others.size() {
		contests, err := j.decide(ctx, len(axis.Values), func(value int) []int { return slices.Insert(others.place(combination), i, value) })
		if err != nil {
			return err
		}
		for n, c := range contests {
			wins := &overall[n].By[len(overall[n].By)-1]
			if c.rivals > 0 {
				wins.Comparisons++
			}
			if c.rivals > 0 && c.Winner {
				wins.Wins[c.At[axis.Key]]++
			}
		}
	}
	return nil
}

// contest compares the best point of one figure with its rivals.
type contest struct {
	Best
	column  int
	samples []float64
	random  bool
	rivals  int
}

// lead says by how much own is better than the rival's.
func (c *contest) lead(rival, own float64) float64 {
	if c.Highest {
		rival, own = own, rival
	}
	return difference(figures[c.column].Unit, rival, own)
}

// decide holds a contest for each figure among the given points.
func (j judge) decide(ctx context.Context, points int, placeOf func(int) []int) ([]contest, error) {
	contests := make([]contest, len(j.names))
	for n, name := range j.names {
		column := columnOf(name)
		contests[n] = contest{Best: Best{Figure: name, Highest: figures[column].higherIsBetter(), By: []Wins{}}, column: column}
	}
	for _, round := range []func([]int, []contest) error{j.enter, j.challenge} {
		for i := range points {
			if err := cmp.Or(ctx.Err(), round(placeOf(i), contests)); err != nil {
				return nil, err
			}
		}
	}
	for n, c := range contests {
		contests[n].Winner = c.Equal+c.Unsure == 0
	}
	return contests, nil
}

// enter puts a point in the lead of each contest in which its mean is the best so far.
func (j judge) enter(place []int, contests []contest) error {
	samples := make([][]float64, len(contests))
	p, err := j.point(j.rows, place, visitor{sample: func(sample []moments) {
		for n, c := range contests {
			samples[n] = append(samples[n], sample[c.column].meanOrNaN())
		}
	}})
	for n := range contests {
		c := &contests[n]
		if e, exists := p.Figures[c.Figure]; exists && p.Failed == 0 && (c.place == nil || c.lead(c.Estimate.Mean, e.Mean) > 0) {
			c.At, c.Estimate, c.place, c.common, c.samples, c.random = p.Values, e, p.place, slices.Clone(p.place), samples[n], p.random
		}
	}
	return err
}

// challenge pairs a point's samples with those of each leader. A pair shares a
// seed, so much of the noise cancels in its difference.
func (j judge) challenge(place []int, contests []contest) error {
	differences, pair := make([]moments, len(contests)), 0
	p, err := j.point(j.rows, place, visitor{sample: func(sample []moments) {
		for n, c := range contests {
			if c.place != nil {
				differences[n].add(c.lead(sample[c.column].meanOrNaN(), c.samples[pair]))
			}
		}
		pair++
	}})
	for n := range contests {
		c := &contests[n]
		if _, exists := p.Figures[c.Figure]; exists && p.Failed == 0 && !slices.Equal(place, c.place) {
			noisy := j.Workflows > 1 || (p.random || c.random) && strings.HasPrefix(c.Figure, "simulated.")
			c.meet(place, differences[n].estimate(), noisy)
		}
	}
	return err
}

func (c *contest) meet(rival []int, lead Estimate, noisy bool) {
	c.rivals++
	margin := 0.0
	if lead.Margin != nil {
		margin = *lead.Margin
	}
	switch {
	case lead.Samples == 0 || noisy && lead.Samples == 1:
		c.Unsure++
	case lead.Mean > margin:
		return
	case lead.Mean == 0 && margin == 0:
		c.Equal++
	default:
		c.Unsure++
	}
	for i := range rival {
		if rival[i] != c.common[i] {
			c.common[i] = -1
		}
	}
}
