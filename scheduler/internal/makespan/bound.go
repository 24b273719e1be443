package makespan

import (
	"cmp"
	"slices"
)

// The bounds of this file let transfers be interrupted at will, so they hold
// for both kinds of port.

// findTails gives each service the time it needs if only its out-port is ever
// contended. Feeding the child with the longest tail first is then best.
func (s *shop) findTails() {
	s.tail = make([]float64, s.services)
	order := s.graph.Order()
	var sends []int
	for i := range order {
		if !s.backward {
			i = len(order) - 1 - i
		}
		v := int32(order[i])
		sends = append(sends[:0], s.out(v)...)
		slices.SortFunc(sends, func(a, b int) int { return cmp.Or(cmp.Compare(s.after(b), s.after(a)), a-b) })
		sent, tail := 0.0, 0.0
		for _, op := range sends {
			sent += s.tasks[op].length
			tail = max(tail, sent+s.after(op))
		}
		s.tail[v] = s.tasks[v].length + tail
	}
}

// lowerBound is the best of the bounds through one service. A port's transfers
// all share their sender's head or their receiver's tail, so the tails already
// hold the optimum of each port taken alone.
func (s *shop) lowerBound() float64 {
	bound := 0.0
	for v, tail := range s.tail {
		bound = max(bound, s.mirror.tail[v]-s.tasks[v].length+tail)
	}
	return bound
}
