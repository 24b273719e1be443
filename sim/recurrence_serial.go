package sim

import (
	"slices"

	"github.com/streamsim/streamsim/model"
)

// serialRule is for inorder servers that do one operation at a time. All that an
// operation waits for is then earlier on one of its servers, so it begins as soon
// as both are free, and no history is needed.
type serialRule struct {
	*order
	hops           []hop
	labels         []hopLabel
	entries, exits []*hop
}

// hop is a transfer, and the receiver's computation if this is its last input.
type hop struct {
	from, to *ticks // when each end is free; the outside has a time of its own for each hop
	length   ticks
	work     ticks // the least; 0 without a computation
	spread   ticks
	stream   stream

	begin, workBegin           ticks // in the list
	waited, workWaited, worked ticks // in all
}

// hopLabel names a hop's operations.
type hopLabel struct {
	transfer int
	computes bool
}

func (o *order) isSerial() bool {
	if !o.inOrder || o.Reserve > 0 {
		return false
	}
	// A light transfer takes no turn, so it must be alone in its phase.
	inTurn := func(ops []int) bool { return len(ops) == 1 || o.oneByOne(ops) }
	for service := range o.Graph.Len() {
		if !inTurn(o.Graph.In(service)) || !inTurn(o.Graph.Out(service)) {
			return false
		}
	}
	return true
}

func newSerialRule(o *order) *serialRule {
	g := o.Graph
	transfers := slices.DeleteFunc(slices.Clone(o.sequence), func(op int) bool { return op < g.Len() })
	rule := &serialRule{order: o, hops: make([]hop, len(transfers)), labels: make([]hopLabel, len(transfers))}
	free, received := make([]ticks, g.Len()), make([]int, g.Len())
	for i, op := range transfers {
		h, ends := &rule.hops[i], g.Ops()[op]
		h.length, h.begin, rule.labels[i].transfer = o.ops[op].length.least, o.ops[op].begin, op
		if ends.From == model.Outside {
			h.from, rule.entries = new(ticks), append(rule.entries, h)
		} else {
			h.from = &free[ends.From]
		}
		if ends.To == model.Outside {
			h.to, rule.exits = new(ticks), append(rule.exits, h)
			continue
		}
		h.to = &free[ends.To]
		if received[ends.To]++; received[ends.To] == len(g.In(ends.To)) {
			work := o.ops[ends.To]
			h.work, h.spread, h.stream, h.workBegin = work.length.least, work.length.spread, work.length.stream, work.begin
			rule.labels[i].computes = true
		}
	}
	return rule
}

func (rule *serialRule) round(r *recurrence, n int64) {
	release := -endOfTime
	if r.timed {
		release = r.source.release(n)
	}
	if r.skewed != nil {
		rule.drawSkewed(n)
	}
	arrival := r.source.arrival(n)
	for _, h := range rule.entries {
		*h.from = arrival
	}
	if r.watches(n) {
		rule.passObserved(n, release)
	} else {
		pass(rule.hops, n, release)
	}
	for _, h := range rule.entries {
		r.source.take(n, *h.from-h.length)
	}
	for _, h := range rule.exits {
		r.sentOut(n, *h.to)
	}
}

// pass takes data set n through the hops. It has no branch and makes no call.
func pass(hops []hop, n int64, release ticks) {
	position := stream(0).at(n)
	for i := range hops {
		h := &hops[i]
		work, ready := h.work+(h.stream+position).below(0, h.spread), *h.from
		begin := max(ready, max(*h.to, release+h.begin))
		end := begin + h.length
		workBegin := max(end, release+h.workBegin)
		*h.from, *h.to = end, workBegin+work
		h.waited += begin - ready
		h.workWaited += workBegin - end
		h.worked += work
	}
}

func (rule *serialRule) drawSkewed(n int64) {
	for i, label := range rule.labels {
		if label.computes {
			rule.hops[i].work = rule.ops[rule.Graph.Ops()[label.transfer].To].length.of(n)
		}
	}
}

func (rule *serialRule) passObserved(n int64, release ticks) {
	for i, label := range rule.labels {
		h := &rule.hops[i]
		worked := h.worked
		pass(rule.hops[i:i+1], n, release)
		rule.show(label.transfer, n, *h.from-h.length, *h.from)
		if label.computes {
			rule.show(rule.Graph.Ops()[label.transfer].To, n, *h.to-(h.worked-worked), *h.to)
		}
	}
}

func (rule *serialRule) usage() []usage {
	servers := rule.linkUsage()
	for i, label := range rule.labels {
		h, ends := &rule.hops[i], rule.Graph.Ops()[label.transfer]
		var busy ticks
		if rule.metered(label.transfer) {
			busy = rule.count * h.length
		}
		if ends.From != model.Outside {
			servers[ends.From].busy += busy
			servers[ends.From].blocked += h.waited + rule.count*h.length - busy
		}
		if ends.To != model.Outside {
			servers[ends.To].busy += busy + h.worked
			servers[ends.To].blocked += h.workWaited
			servers[ends.To].used[computing] += h.worked
		}
	}
	return servers
}
