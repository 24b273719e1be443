package sim

import (
	"slices"

	"github.com/streamsim/streamsim/model"
)

// generalRule follows any fixed order. It keeps the recent ends of each operation
// for those that wait for its data or for the room that it makes.
type generalRule struct {
	*order
	frame     frame
	stretches []stretch
	stepOf    []*step // by operation
	workOf    []*work // by service
	posts     []post
	openings  [][2]ticks // of each server's links, close together for the cache

	entries, exits []int
	waiters        []int // operations whose earliest time is not simply that of the list
}

// post is a server as the recurrence sees it.
type post struct {
	ports    [activities]*port
	mixer    *mixer // nil under overlap, or if it does one thing at a time in any order
	lastSend int
}

// port is a link, a processor, or a whole server that does one thing at a time.
type port struct {
	opens     *ticks
	exclusive ticks   // all bits set, or none
	rivals    []rival // if some of them fit together, but not all
}

// newGeneralRule gives nil where the event engine takes less memory or time.
func newGeneralRule(o *order) *generalRule {
	sequence := o.inLevels()
	past, fits := newHistory(sequence, o.history)
	if !fits {
		return nil
	}
	rule := &generalRule{
		order: o, frame: frame{history: past, count: o.count},
		stepOf: make([]*step, len(o.ops)), workOf: make([]*work, o.Graph.Len()), posts: make([]post, o.Graph.Len()),
		openings: make([][2]ticks, o.Graph.Len()),
	}
	steps := make([]step, len(o.ops))
	for i, op := range sequence {
		rule.stepOf[op] = &steps[i]
	}
	for service := range rule.posts {
		if !rule.openPorts(service) {
			return nil
		}
	}
	rule.formStretches(sequence, steps)
	return rule
}

func (rule *generalRule) formStretches(sequence []int, steps []step) {
	works := make([]work, 0, len(rule.workOf))
	var last *stretch
	for i, op := range sequence {
		more, c := rule.fillStep(op), rule.joinPorts(op)
		computes, claims := op < len(rule.workOf), c.isNeeded()
		if last == nil || computes != (last.works != nil) || claims != (last.claims != nil) {
			rule.stretches = append(rule.stretches, stretch{firstStage: rule.stage[op]})
			last = &rule.stretches[len(rule.stretches)-1]
		}
		last.steps = steps[i-len(last.steps) : i+1]
		last.firstStage, last.lastStage = min(last.firstStage, rule.stage[op]), max(last.lastStage, rule.stage[op])
		if computes {
			length := rule.ops[op].length
			works = append(works, work{spread: length.spread, stream: length.stream.at(-rule.stage[op]), more: more})
			last.works, rule.workOf[op] = works[len(works)-len(last.steps):], &works[len(works)-1]
		}
		if claims {
			last.claims = append(last.claims, c)
		}
	}
}

// openPorts reports false for a link with too many transfers to try their shares at each begin.
func (rule *generalRule) openPorts(service int) bool {
	const mostRivals = 64
	p := &rule.posts[service]
	in, out := rule.newLink(rule.Graph.In(service)), rule.newLink(rule.Graph.Out(service))
	in.opens, out.opens = &rule.openings[service][downlink], &rule.openings[service][uplink]
	p.ports[receiving], p.ports[sending] = in, out
	serial := !rule.overlap && in.exclusive&out.exclusive != 0
	if serial {
		p.ports = [...]*port{in, in, in}
	}
	if rule.inOrder || !rule.overlap && !serial {
		p.mixer, p.lastSend = &mixer{}, rule.lastInTurn(rule.Graph.Out(service))
	}
	return max(len(in.rivals), len(out.rivals)) <= mostRivals
}

func (rule *generalRule) newLink(transfers []int) *port {
	if rule.exclusive(transfers) {
		return &port{exclusive: -1}
	}
	var load int64
	var rivals []rival
	for _, op := range rule.heavy(transfers) {
		share := rule.ops[op].share
		load, rivals = min(load+share, 2*capacity), append(rivals, rival{&rule.stepOf[op].end, share})
	}
	if load <= capacity {
		rivals = nil
	}
	return &port{rivals: rivals}
}

// fillStep sets all of an operation's step but its ports, and gives the neighbours that the step has no place for.
func (rule *generalRule) fillStep(op int) []neighbour {
	s, o, ends := rule.stepOf[op], &rule.ops[op], rule.Graph.Ops()[op]
	s.stage, s.own, s.length = uint32(rule.stage[op]), rule.frame.place(op, 0), o.length.least
	if rule.timed && o.delay == 0 {
		s.planned = o.begin - rule.stage[op]*max(rule.period, rule.listPeriod)
	} else if rule.paced(op) {
		rule.waiters = append(rule.waiters, op)
	}
	data, room := rule.awaited(op)
	switch {
	case !ends.IsTransfer():
		data, room = rule.lastToEnd(data), rule.lastToEnd(room)
	case ends.From == model.Outside:
		rule.entries = append(rule.entries, op)
	case ends.To == model.Outside:
		rule.exits = append(rule.exits, op)
	}
	place := func(others []int, i int, lag int64) uint32 {
		if i >= len(others) {
			return blank
		}
		return rule.frame.place(others[i], rule.rounds(others[i], op, lag))
	}
	s.data, s.room = place(data, 0, 0), place(room, 0, rule.buffer)
	var more []neighbour
	for i := 1; i < max(len(data), len(room)); i++ {
		more = append(more, neighbour{place(data, i, 0), place(room, i, rule.buffer)})
	}
	return more
}

// lastToEnd gives those of a link's transfers that may be the last to end for a data set.
func (rule *generalRule) lastToEnd(transfers []int) []int {
	if len(transfers) < 2 || !rule.oneByOne(transfers) {
		return transfers
	}
	return []int{rule.lastInTurn(transfers)}
}

func (rule *generalRule) lastInTurn(transfers []int) int {
	return slices.MaxFunc(transfers, func(a, b int) int { return int(rule.ops[a].rank - rule.ops[b].rank) })
}

// joinPorts gives an operation's step its ports, and gives what else it asks of its servers.
func (rule *generalRule) joinPorts(op int) claim {
	s, o, ends := rule.stepOf[op], &rule.ops[op], rule.Graph.Ops()[op]
	c := claim{share: o.share, activity: computing, light: o.light, metered: rule.metered(op), inOrder: rule.inOrder}
	var from, to post
	if ends.From != model.Outside {
		from = rule.posts[ends.From]
	}
	if ends.IsTransfer() {
		c.activity, c.lastSend = sending, from.mixer != nil && from.lastSend == op
		if ends.To != model.Outside {
			to = rule.posts[ends.To]
		}
	}
	s.out, s.outExclusive, s.in, s.inExclusive = &s.end, -1, &s.end, -1
	if p := from.ports[c.activity]; p != nil && !o.light {
		s.out, s.outExclusive, c.outRivals = p.opens, p.exclusive, p.rivals
	}
	if p := to.ports[receiving]; p != nil && !o.light {
		s.in, s.inExclusive, c.inRivals = p.opens, p.exclusive, p.rivals
	}
	c.from, c.to = from.mixer, to.mixer
	return c
}
