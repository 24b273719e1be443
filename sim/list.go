package sim

import (
	"cmp"
	"slices"

	"github.com/streamsim/streamsim/model"
)

func byBegin(a, b model.Slot) int { return cmp.Compare(a.Begin, b.Begin) }

func (s *setup) firstBegin() float64 { return slices.MinFunc(s.Plan.Slots, byBegin).Begin }
func (s *setup) lastBegin() float64  { return slices.MaxFunc(s.Plan.Slots, byBegin).Begin }

// readList takes from the plan all that a run uses of it: earliest times, order
// and multi-port shares. Times count from the first begin.
func (s *setup) readList() {
	serial := 0.0
	for op, o := range s.Graph.Ops() {
		serial += max(o.Time, s.Plan.Slots[op].End-s.Plan.Slots[op].Begin)
	}
	// An absurdly long period must not make real operations negligible.
	slack := model.Tolerance * min(s.Plan.Period, serial)
	first := s.firstBegin()
	s.listPeriod = s.clock.up(s.Plan.Period)
	for i, o := range s.Graph.Ops() {
		op, slot := &s.ops[i], s.Plan.Slots[i]
		op.begin = s.clock.down(slot.Begin - first)
		// A valid list may lay what is within its tolerance on top of other operations.
		op.light = op.light || o.Time <= 3*slack
		if o.IsTransfer() && s.Graph.Platform().Ports == model.MultiPort {
			s.stretch(op, o.Time, model.Slot{Begin: slot.Begin - first, End: slot.End - first}, slack)
		}
	}
	s.rank(slack)
	s.groupTurns()
}

// stretch gives a multi-port transfer the length and share of its slot.
func (s *setup) stretch(op *operation, time float64, slot model.Slot, slack float64) {
	length := max(time, slot.End-slot.Begin)
	if !op.light {
		op.share = int64(float64(whole) * (time / (length + slack)))
	}
	if length <= time+slack {
		return
	}
	planned := s.clock.down(slot.End) - op.begin
	_, exactBegin := s.clock.exact(slot.Begin)
	_, exactEnd := s.clock.exact(slot.End)
	if s.timed && (!exactBegin || !exactEnd) {
		// The list's own rounding would otherwise add up, period after period.
		planned -= s.clock.down(slack)
	}
	op.length.least = max(op.work, planned)
}

// rank orders the operations by begin, and equal begins along the flow of data. One
// that is listed before its data by mere rounding is moved up, so that turns cannot deadlock over it.
func (s *setup) rank(slack float64) {
	g := s.Graph
	place := func(op int, needs ...int) {
		s.listed = append(s.listed, op)
		for _, needed := range needs {
			if s.Plan.Slots[op].Begin >= s.Plan.Slots[needed].Begin-2*slack {
				s.ops[op].begin = max(s.ops[op].begin, s.ops[needed].begin)
			}
		}
	}
	for _, service := range g.Order() {
		for _, op := range g.In(service) {
			if g.Ops()[op].From == model.Outside {
				place(op)
			}
		}
		place(service, g.In(service)...)
		for _, op := range g.Out(service) {
			place(op, service)
		}
	}
	sortOps(s.listed, func(op int) (int64, int64) { return s.ops[op].begin, 0 })
	for rank, op := range s.listed {
		s.ops[op].rank = int32(rank)
	}
}

func (s *setup) groupTurns() {
	add := func(sets ...[]int) {
		members := s.heavy(slices.Concat(sets...))
		if len(members) > 1 {
			s.turns = append(s.turns, members)
		}
	}
	for service := range s.Graph.Len() {
		in, out := s.Graph.In(service), s.Graph.Out(service)
		if s.overlap || s.inOrder {
			add(in)
			add(out)
		} else {
			add(in, []int{service}, out)
		}
	}
}
