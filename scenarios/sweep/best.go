package sweep

import (
	"context"
	"slices"
	"strings"

	"github.com/streamsim/streamsim/scenarios/sweep/internal/journal"
)

// Best says where a figure is lowest, among the points without a failed run.
type Best struct {
	Figure   string            `json:"figure"`
	Lowest   map[string]string `json:"lowest"` // the values of the point with the lowest mean
	Estimate Estimate          `json:"estimate"`
	// Winner says that this point is below every other, beyond the noise.
	Winner bool `json:"winner"`
	// Equal counts the other points with the same figure in every sample, and
	// Unsure those that the samples cannot tell from it.
	Equal  int `json:"equal"`
	Unsure int `json:"unsure"`

	common []int // the place of all those points, with -1 where they differ
	place  []int
}

// contest compares the lowest point of one figure with every other.
type contest struct {
	Best
	column  int
	samples []float64
	random  bool
}

func (s *Summary) compare(ctx context.Context, rows *journal.Reader, ranges map[string]*span) error {
	var contests []*contest
	for _, name := range s.Leading {
		if !ranges[name].varies(figures[columnOf(name)].Unit, rounding) || ranges[name].lowest == nil {
			continue
		}
		p := ranges[name].lowest
		c := &contest{column: columnOf(name), random: p.random}
		c.Best = Best{Figure: name, Lowest: p.Values, Estimate: p.Figures[name], common: slices.Clone(p.place), place: p.place}
		err := s.sample(rows, p.place, func(journal.Row) {}, func(sample []moments) { c.samples = append(c.samples, sample[c.column].meanOrNaN()) })
		if err != nil {
			return err
		}
		contests = append(contests, c)
	}
	for i := 0; i < s.PointCount && len(contests) > 0; i++ {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := s.challenge(rows, grid(s.Axes).place(i), contests); err != nil {
			return err
		}
	}
	for _, c := range contests {
		c.Winner = c.Equal+c.Unsure == 0 && s.Missing == 0
		s.Best = append(s.Best, c.Best)
	}
	return nil
}

// challenge pairs a point's samples with those of each lowest point. Pairs share
// a seed, so much of the noise cancels in their difference.
func (s *Summary) challenge(rows *journal.Reader, place []int, contests []*contest) error {
	differences, exists := make([]moments, len(contests)), make([]bool, len(contests))
	failed, random, pair := false, false, 0
	err := s.sample(rows, place, func(row journal.Row) {
		failed, random = failed || row.Status != statusOK, random || row.Random
	}, func(sample []moments) {
		for i, c := range contests {
			own, lowest := sample[c.column].meanOrNaN(), c.samples[pair]
			if same(own, lowest) {
				own = lowest
			}
			differences[i].add(own - lowest)
			exists[i] = exists[i] || sample[c.column].count > 0
		}
		pair++
	})
	for i, c := range contests {
		if exists[i] && !failed && !slices.Equal(place, c.place) {
			noisy := s.Workflows > 1 || (random || c.random) && strings.HasPrefix(c.Figure, "simulated.")
			c.judge(place, differences[i].estimate(), noisy)
		}
	}
	return err
}

func (c *contest) judge(place []int, difference Estimate, noisy bool) {
	margin := 0.0
	if difference.Margin != nil {
		margin = *difference.Margin
	}
	switch {
	case difference.Samples == 0 || noisy && difference.Samples == 1:
		c.Unsure++
	case difference.Mean > margin:
		return
	case difference.Mean == 0 && margin == 0:
		c.Equal++
	default:
		c.Unsure++
	}
	for i := range place {
		if place[i] != c.common[i] {
			c.common[i] = -1
		}
	}
}
