package sim

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/streamsim/streamsim/model"
)

// countDataSets gives the number of data sets in the run: as stated, or as many
// as arrive before its duration is over.
func countDataSets(ctx context.Context, c Config) (int64, error) {
	if c.Duration == 0 {
		return int64(c.DataSets), nil
	}
	gap := c.InputPeriod
	if gap == 0 {
		gap, _ = c.Graph.PeriodBound()
	}
	if gap == 0 {
		return 0, errors.New("every operation has length zero, so a duration would hold no end of data sets; give their number, or an input period")
	}
	expected := c.Duration / gap
	if expected > mostDataSets {
		return 0, fmt.Errorf("a duration of %g holds about %.3g data sets, past the limit of %g", c.Duration, expected, float64(mostDataSets))
	}
	switch {
	case c.InputPeriod == 0:
		return countTaken(ctx, c, int64(expected))
	case c.Arrivals == Poisson:
		return countPoisson(ctx, arrivalStream(c.Seed), expected)
	}
	return max(1, int64(math.Ceil(expected*(1-model.Tolerance/1e4)))), nil
}

func countPoisson(ctx context.Context, s stream, periods float64) (int64, error) {
	count := int64(1)
	for ; ; count++ {
		if periods -= exponential(s.unit(count)); periods <= 0 || count%(1<<20) == 0 && ctx.Err() != nil {
			return count, ctx.Err()
		}
	}
}

// countTaken finds by a trial run how many data sets the workflow takes from a
// source that always has data. The warm-up and the last turns need that number beforehand.
func countTaken(ctx context.Context, c Config, guess int64) (int64, error) {
	c.Observer = nil
	for enough := 2*guess + 1000; enough <= mostDataSets; enough *= 4 {
		s, err := newSetup(c, enough)
		if err != nil {
			return 0, err
		}
		e, err := startEngine(s, c.Failures)
		if err != nil {
			return 0, err
		}
		e.onDelivery = func(_, _ ticks) {}
		if err := e.run(ctx, enough, s.clock.up(c.Duration)); err != nil {
			return 0, err
		}
		if e.over { // a stall, which the real run must meet too
			return enough, nil
		}
		if e.taken < enough {
			return max(1, e.taken), nil
		}
	}
	return 0, fmt.Errorf("a duration of %g holds more data sets than the limit of %g", c.Duration, float64(mostDataSets))
}
