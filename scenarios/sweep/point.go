package sweep

import (
	"fmt"
	"slices"

	"github.com/streamsim/streamsim/scenarios/sweep/internal/journal"
)

// Point sums up the runs at one combination of values.
type Point struct {
	Values map[string]string `json:"values"` // by key
	Runs   int               `json:"runs"`   // that have ended
	Failed int               `json:"failed"` // of those, the ones whose status is not ok
	Status string            `json:"status"` // "ok", that of the first failed run, or "missing" without runs
	Reason string            `json:"reason"`
	// Figures holds the figures that exist, by name. Failed runs are left out.
	Figures map[string]Estimate `json:"figures"`

	place  []int
	random bool
}

// At gives the point with the given index into each axis's values. It reads the folder.
func (s *Summary) At(place []int) (Point, error) {
	valid := s.index != nil && len(place) == len(s.Axes)
	for i := 0; valid && i < len(place); i++ {
		valid = place[i] >= 0 && place[i] < len(s.Axes[i].Values)
	}
	if !valid {
		return Point{}, fmt.Errorf("the sweep has no point at %v", place)
	}
	rows := s.index.Reader()
	defer rows.Close()
	return s.point(rows, place, visitor{})
}

// visitor is shown a point's runs and samples as they are read. Either may be nil.
type visitor struct {
	row    func(journal.Row)
	sample func([]moments)
}

func (s *Summary) point(rows *journal.Reader, place []int, v visitor) (Point, error) {
	p := Point{Values: map[string]string{}, Status: "missing", Figures: map[string]Estimate{}, place: slices.Clone(place)}
	for i, axis := range s.Axes {
		p.Values[axis.Key] = axis.Values[place[i]].Text
	}
	sums := make([]moments, len(figures))
	err := s.sample(rows, place, func(row journal.Row) {
		if v.row != nil {
			v.row(row)
		}
		if p.Failed == 0 {
			p.Status, p.Reason = row.Status, row.Reason
		}
		if p.Runs++; row.Status != statusOK {
			p.Failed++
		}
		p.random = p.random || row.Random
	}, func(sample []moments) {
		if v.sample != nil {
			v.sample(sample)
		}
		for i := range sums {
			sums[i].add(sample[i].meanOrNaN())
		}
	})
	for i, sum := range sums {
		if sum.count > 0 {
			p.Figures[figures[i].Name] = sum.estimate()
		}
	}
	return p, err
}

// sample reads a point's runs, and gives its samples in an order that pairs them
// with any other point's. A sample is one repeat, or else all the repeats of one
// generated workflow, since those are not independent of each other.
func (s *Summary) sample(rows *journal.Reader, place []int, eachRow func(journal.Row), eachSample func([]moments)) error {
	m, sample := &s.folder.manifest, make([]moments, len(figures))
	for workflow := range s.Workflows {
		whole := place
		if s.pooled >= 0 {
			whole = slices.Insert(slices.Clone(place), s.pooled, workflow)
		}
		first := m.Axes.combination(whole) * m.Repeats
		for run := first; run < first+m.Repeats; run++ {
			if s.index.Has(run) {
				row, err := rows.Row(run)
				if err != nil {
					return err
				}
				eachRow(row)
				for i := 0; i < len(sample) && row.Status == statusOK; i++ {
					sample[i].add(row.Figures[i])
				}
			}
			if s.pooled < 0 || run == first+m.Repeats-1 {
				eachSample(sample)
				clear(sample)
			}
		}
	}
	return nil
}
