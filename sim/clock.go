package sim

import (
	"cmp"
	"math"

	"github.com/streamsim/streamsim/internal/fraction"
)

// ticks is simulated time. Whole numbers add without rounding, so the order of
// events does not depend on how late they are.
type ticks = int64

const (
	never ticks = math.MaxInt64
	// longestSpan is the most that a run is expected to take. The clock stops at
	// endOfTime, so adding a span to a time cannot overflow.
	longestSpan ticks = 1 << 61
	endOfTime   ticks = 1 << 62
)

// clock converts between the user's time and ticks. A unit is denominator × 2^shift ticks.
type clock struct {
	denominator int64
	shift       int
	perUnit     float64
}

// newClock gives the finest clock that reaches the horizon, and on which as many
// of the given times as possible, the first ones first, are whole.
func newClock(horizon float64, times []float64) clock {
	const (
		shortestHorizon = 1e-280
		fairShares      = 5040 // keeps a link's thirds and sevenths whole too
	)
	room := float64(longestSpan) / max(cmp.Or(horizon, 1), shortestHorizon)
	c := clock{denominator: 1}
	widen := func(factor int64) {
		if float64(c.denominator)*float64(factor) <= min(room, 1<<53) {
			c.denominator *= factor
		}
	}
	for _, x := range times {
		if f, isShort := fraction.Short(x); isShort {
			widen(f.Den / fraction.GCD(f.Den, c.denominator))
		}
	}
	widen(fairShares)
	c.shift = math.Ilogb(room / float64(c.denominator))
	c.perUnit = math.Ldexp(float64(c.denominator), c.shift)
	return c
}

// exact gives x in ticks if it is a short fraction that the clock can hold.
func (c clock) exact(x float64) (ticks, bool) {
	f, isShort := fraction.Short(x)
	if !isShort || c.shift < 0 || c.denominator%f.Den != 0 || x*c.perUnit > float64(endOfTime) {
		return 0, false
	}
	return f.Num * (c.denominator / f.Den) << c.shift, true
}

// down rounds a length. Periods are rounded up, so what fits in a period still
// fits in ticks, and no lateness builds up.
func (c clock) down(x float64) ticks { return c.round(x, math.Floor) }

func (c clock) up(x float64) ticks {
	if x == 0 {
		return 0
	}
	return max(1, c.round(x, math.Ceil))
}

func (c clock) round(x float64, toWhole func(float64) float64) ticks {
	if t, isExact := c.exact(x); isExact {
		return t
	}
	return ticks(min(toWhole(x*c.perUnit), float64(endOfTime)))
}

// time gives ticks in the user's unit.
func (c clock) time(t ticks) float64 { return float64(t) / c.perUnit }

// mean gives total/count in the user's unit.
func (c clock) mean(total ticks, count int64) float64 {
	if total%count == 0 {
		return c.time(total / count)
	}
	return c.time(total) / float64(count)
}
