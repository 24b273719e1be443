package sim

import (
	"hash/fnv"
	"math"
	"math/bits"
)

// stream is a sequence of random numbers in which any one can be read directly,
// so both engines, and every replay, see the same draw for a data set.
type stream uint64

// newStream depends on the name rather than on a position, so that editing one
// part of a workflow leaves the draws of the rest alone.
func newStream(seed uint64, name string) stream {
	h := fnv.New64a()
	h.Write([]byte(name))
	return stream(stream(h.Sum64() ^ stream(seed).draw(1)).draw(1))
}

// at gives the stream from position n on.
func (s stream) at(n int64) stream { return s + stream(n)*0xa0761d6478bd642f }

// draw is Wang Yi's wyrand generator at position n.
func (s stream) draw(n int64) uint64 {
	state := uint64(s.at(n))
	high, low := bits.Mul64(state, state^0xe7037ed1a0b428db)
	return high ^ low
}

// below draws a whole number from 0 to under the limit.
func (s stream) below(n int64, limit ticks) ticks {
	high, _ := bits.Mul64(s.draw(n), uint64(limit))
	return ticks(high)
}

// leastUnit is the least that unit gives. It bounds every noise factor, and so the length of a run.
const leastUnit = 0x1p-33

// unit draws from between 0 and 1.
func (s stream) unit(n int64) float64 { return float64(s.draw(n)>>31|1) * leastUnit }

func exponential(unit float64) float64 { return -math.Log(unit) }

// skewedNoise is a law other than the uniform, which needs no floating point.
type skewedNoise struct {
	lognormal bool
	sigma     float64
}

func (n Noise) skewed() *skewedNoise {
	switch {
	case n.Distribution == Exponential:
		return &skewedNoise{}
	case n.Distribution == Lognormal && n.Spread > 0:
		return &skewedNoise{lognormal: true, sigma: math.Sqrt(2 * math.Log(math.Hypot(1, n.Spread)))}
	}
	return nil
}

// factor gives the value that is exceeded with the given probability.
func (n *skewedNoise) factor(unit float64) float64 {
	if !n.lognormal {
		return exponential(unit)
	}
	// The conversions forbid fused multiply-adds, which only some processors have.
	normal := float64(math.Sqrt2 * math.Erfcinv(2*unit))
	return math.Exp(n.sigma * (normal - float64(n.sigma/2)))
}

func (n Noise) largestFactor() float64 {
	if skewed := n.skewed(); skewed != nil {
		return max(1, skewed.factor(leastUnit))
	}
	return 1 + n.Spread
}

// duration is the law of an operation's length.
type duration struct {
	least  ticks // or the mean, with skewed noise
	spread ticks // of uniform noise
	stream stream
	skewed *skewedNoise
}

func (n Noise) apply(mean ticks, s stream, skewed *skewedNoise) duration {
	switch {
	case mean > 0 && skewed != nil:
		return duration{least: mean, stream: s, skewed: skewed}
	case mean > 0 && n.Distribution == Uniform && n.Spread > 0:
		half := min(mean-1, ticks(float64(mean)*n.Spread))
		return duration{least: mean - half, spread: 2*half + 1, stream: s}
	}
	return duration{least: mean}
}

// of gives the length for data set n. Noise never makes it zero.
func (d *duration) of(n int64) ticks {
	if d.skewed != nil {
		return max(1, ticks(float64(d.least)*d.skewed.factor(d.stream.unit(n))))
	}
	return d.least + d.stream.below(n, d.spread)
}
