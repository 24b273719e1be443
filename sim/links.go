package sim

import "math"

// divideLink shares a link max-min fairly, given the levels of its neighbours. A
// flow runs at the lower level of its two links. Once every link is either full
// or holds no flow back, each flow has a bottleneck, which is max-min fairness
// (Bertsekas and Gallager, Data Networks).
func (s *sharing) divideLink(p *pool, now ticks, tolerance float64) {
	p.level, p.load = p.waterLevel(tolerance), 0
	for _, m := range p.members {
		f, other := m.flow, m.other
		rate := min(p.level, other.level)
		p.load += rate
		change := rate - f.rate
		if math.Abs(change) <= tolerance*rate {
			continue
		}
		f.setRate(rate, now)
		if other.load += change; other.level < 1 || other.load > 1+tolerance {
			s.touch(other)
		}
	}
}

// waterLevel gives the level at which the link is full, or 1 if it has room to
// spare. It is Newton's method from the last level, which is seldom far off.
func (p *pool) waterLevel(tolerance float64) float64 {
	level, lastFree := p.level, -1
	for pass := 0; ; pass++ {
		taken, free := 0.0, 0
		for _, m := range p.members {
			if m.other.level < level {
				taken += m.other.level
			} else {
				free++
			}
		}
		switch {
		case free == 0 && taken <= 1+tolerance:
			return 1
		case free == lastFree || pass > 1 && free > lastFree:
			return level
		}
		level, lastFree = 1/float64(len(p.members)), free
		if free > 0 {
			level = max(level, (1-taken)/float64(free))
		}
	}
}
