package sim

import "github.com/streamsim/streamsim/model"

// serialRule is for servers that do one operation at a time. All that an
// operation waits for is then earlier on one of its servers, so it begins as soon
// as both are free, and no history is needed.
type serialRule struct {
	*order
	steps []serialStep
}

type serialStep struct {
	from, to       *ticks // when its servers are free; the same twice if it has one
	length         duration
	stage          int64
	waited, worked ticks // in all
	op             int32
	border         border
	paced          bool
	plain          bool // it needs nothing but its servers and a uniform draw
}

func (o *order) isSerial() bool {
	if o.overlap {
		return false
	}
	// What is light takes no turn, so under inorder it must be alone in its phase.
	takesTurn := func(ops ...int) bool { return len(o.heavy(ops)) == len(ops) || o.inOrder && len(ops) == 1 }
	for service := range o.Graph.Len() {
		in, out := o.Graph.In(service), o.Graph.Out(service)
		if !o.exclusive(in) || !o.exclusive(out) || !takesTurn(in...) || !takesTurn(service) || !takesTurn(out...) {
			return false
		}
	}
	return true
}

func borderOf(o model.Op) border {
	switch model.Outside {
	case o.From:
		return entering
	case o.To:
		return leaving
	}
	return inside
}

func newSerialRule(o *order) *serialRule {
	rule := &serialRule{order: o, steps: make([]serialStep, len(o.sequence))}
	free := make([]ticks, o.Graph.Len())
	for i, op := range o.sequence {
		ends := o.Graph.Ops()[op]
		step := serialStep{length: o.ops[op].length, stage: o.stage[op], op: int32(op), border: borderOf(ends), paced: o.paced(op)}
		if step.border != inside {
			ends.From = max(ends.From, ends.To)
			ends.To = ends.From
		}
		step.from, step.to = &free[ends.From], &free[ends.To]
		step.plain = step.border == inside && !step.paced && step.length.skewed == nil && o.Observer == nil
		rule.steps[i] = step
	}
	return rule
}

func (rule *serialRule) round(r *recurrence, round int64) {
	for i := 0; i < len(rule.steps); i++ {
		i += plainSteps(rule.steps[i:], round, r.count)
		if i < len(rule.steps) {
			rule.steps[i].do(r, round-rule.steps[i].stage)
		}
	}
}

// plainSteps does steps until one is not plain, and gives their number. It makes
// no call, so its variables stay in registers.
func plainSteps(steps []serialStep, round, count int64) int {
	for i := range steps {
		s := &steps[i]
		n := round - s.stage
		if uint64(n) >= uint64(count) {
			continue
		}
		if !s.plain {
			return i
		}
		s.occupy(max(*s.from, *s.to), s.length.least+s.length.stream.below(n, s.length.spread))
	}
	return len(steps)
}

func (s *serialStep) do(r *recurrence, n int64) {
	begin, length := max(*s.from, *s.to), s.length.of(n)
	if s.paced {
		begin = max(begin, r.earliest(&r.source, &r.ops[s.op], n))
	}
	s.occupy(begin, length)
	r.ran(s.op, s.border, n, begin, begin+length)
}

func (s *serialStep) occupy(begin, length ticks) {
	s.waited += begin - *s.from
	s.worked += length
	*s.from, *s.to = begin+length, begin+length
}

func (rule *serialRule) usage() []usage {
	servers := rule.linkUsage()
	for _, s := range rule.steps {
		ends := rule.Graph.Ops()[s.op]
		var busy ticks
		if rule.metered(int(s.op)) {
			busy = s.worked
		}
		if s.border != entering {
			servers[ends.From].busy += busy
			servers[ends.From].blocked += s.waited
		}
		if !ends.IsTransfer() {
			servers[ends.To].used[computing] = s.worked
		} else if s.border != leaving {
			servers[ends.To].busy += busy
		}
	}
	return servers
}

// linkUsage gives the servers' use of their links, which no timing changes.
func (o *order) linkUsage() []usage {
	servers := make([]usage, o.Graph.Len())
	for service := range servers {
		for _, op := range o.Graph.In(service) {
			servers[service].used[receiving] += o.count * o.ops[op].work
		}
		for _, op := range o.Graph.Out(service) {
			servers[service].used[sending] += o.count * o.ops[op].work
		}
	}
	return servers
}
