package sim

import "github.com/streamsim/streamsim/model"

// station is a service's place on its server: its two ports and its processor.
type station struct {
	running int32
	waiting int32
	gates   [activities]gate
	health
}

// gate is a port or a processor. A task that cannot begin waits at one gate that
// bars it, so a release looks at no other task.
type gate struct {
	load    int64
	running int32
	station *station
	waiters queue
}

// side names one of a task's gates.
type side uint8

const (
	nowhere side = iota
	atSender
	atReceiver
)

func (t *task) gate(s side) *gate {
	if s == atSender {
		return &t.from.gates[t.activity]
	}
	return &t.to.gates[receiving]
}

// priority puts checkpoints first and replay second, then the oldest data set, then the order of the file.
func (t *task) priority() entry {
	return entry{int64(t.class)<<60 | t.next, uint64(t.index)<<32 | uint64(t.id)}
}

func (e *engine) taskOf(en entry) *task {
	id := int(uint32(en.tie))
	if id < len(e.regular) {
		return &e.regular[id] // which spares a large graph a miss of the cache
	}
	return e.tasks[id]
}

func (e *engine) admits(g *gate, t *task) bool {
	return g.load+t.share <= capacity && (e.overlap || g.running == g.station.running)
}

// barrier gives a gate that keeps t from beginning, or nil.
func (e *engine) barrier(t *task) *gate {
	if t.from != nil && !e.admits(&t.from.gates[t.activity], t) {
		return &t.from.gates[t.activity]
	}
	if t.to != nil && !e.admits(&t.to.gates[receiving], t) {
		return &t.to.gates[receiving]
	}
	return nil
}

// dispatch begins, by priority, the candidates whose resources are free. It runs
// once all else at this time is known, so the order of events decides nothing.
func (e *engine) dispatch() {
	for e.candidates.size > 0 {
		priority := e.candidates.pop()
		t := e.taskOf(priority)
		if e.disturbed && t.held() {
			t.state = idle
			e.recovery.recycle(t)
		} else if g := e.barrier(t); g != nil {
			g.park(priority)
		} else {
			e.begin(t)
		}
		if t.offeredBy != nowhere {
			g := t.gate(t.offeredBy)
			t.offeredBy = nowhere
			e.offer(g)
		}
	}
}

func (g *gate) park(priority entry) {
	g.waiters.push(priority)
	g.station.waiting++
}

// offer makes a candidate of the gate's first waiter, if the gate would admit it.
// Once that one is dealt with, dispatch offers the gate to the next.
func (e *engine) offer(g *gate) {
	if g.waiters.size == 0 {
		return
	}
	if t := e.taskOf(g.waiters.first()); e.admits(g, t) {
		if t.offeredBy = atSender; g.station == t.to {
			t.offeredBy = atReceiver
		}
		g.station.waiting--
		e.candidates.push(g.waiters.pop())
	}
}

func (t *task) acquire() {
	if t.from != nil {
		t.from.occupy(t.activity, 1, t.share)
	}
	if t.to != nil {
		t.to.occupy(receiving, 1, t.share)
	}
}

func (s *station) occupy(a activity, count int32, share int64) {
	s.running += count
	s.gates[a].running += count
	s.gates[a].load += share
}

func (e *engine) release(t *task) {
	if t.from != nil {
		e.leave(t.from, t.activity, t.share)
	}
	if t.to != nil {
		e.leave(t.to, receiving, t.share)
	}
	if t.class == replayClass && t.activity != computing {
		t.share = t.op.share
	}
}

func (e *engine) leave(s *station, a activity, share int64) {
	s.occupy(a, -1, -share)
	if s.waiting > 0 {
		for a := range s.gates {
			e.offer(&s.gates[a])
		}
	}
}

// takeFreeBandwidth gives a replayed transfer, which has no slot in the list, all
// that is free on both its links. That is at least its planned share.
func (t *task) takeFreeBandwidth() {
	free := whole - t.to.gates[receiving].load
	if t.from != nil {
		free = min(free, whole-t.from.gates[sending].load)
	}
	if t.length = t.op.length.least; free > t.share {
		t.share, t.length = free, ticks(float64(t.op.work)*(float64(whole)/float64(free)))
	}
}

// contested reports whether an operation may ever find its ports or processor
// taken. If not, it begins without asking for them, which saves about a third of its cost.
func (e *engine) contested(op int) bool {
	g := e.Graph
	o, calm := g.Ops()[op], !e.mayFail && e.checkpointTime() == 0
	switch {
	case e.ops[op].light:
		return false
	case e.fairLinks && o.IsTransfer() && (e.overlap || e.inOrder && calm):
		return false
	case !calm || !e.overlap && !e.inOrder:
		return true
	case !o.IsTransfer():
		return false
	}
	return o.From != model.Outside && len(g.Out(o.From)) > 1 || o.To != model.Outside && len(g.In(o.To)) > 1
}
