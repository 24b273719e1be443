package sim

type taskState uint8

const (
	idle     taskState = iota // it lacks data, room or its turn, or has finished
	sleeping                  // it waits for the clock
	queued                    // it waits for a port or processor
	running
)

// class is a kind of task. A lower one goes first.
type class uint8

const (
	checkpointClass class = iota
	replayClass
	regularClass
)

// task does one operation for one data set after another. The regular stream has
// a task for each operation of the graph, and each replay has tasks of its own.
// Buffers need no storage: what an edge holds is the difference of two tasks' next.
type task struct {
	next, limit int64 // data sets
	due         ticks // when it ends or wakes; other events for it are stale
	state       taskState
	class       class
	activity    activity // at from; at to it is receiving
	light       bool
	fluid       bool
	paced       bool
	metered     bool
	hadTurn     bool
	outOfTurn   int8  // sets in which its next turn has not come
	cancelled   bool  // its replay is over
	missing     int32 // inputs that a computation lacks
	full        int32 // outputs that have no room for it
	id          int32
	index       int32 // among the graph's operations

	producer, consumer *task    // the computations at a transfer's ends, if any
	from, to           *station // whose resources it holds; a computation has only from
	share              int64
	began              ticks
	dataSince          ticks
	work               ticks // of the current run, at full speed
	op                 *operation
	inputs, outputs    []*task // of a computation

	offeredBy *gate
	turns     []*turns
	flow      *flow
}

// consider moves an idle task on if its data, room, turn and time have come.
func (e *engine) consider(t *task) {
	if t.state != idle || t.next == t.limit || t.missing|t.full != 0 || t.outOfTurn != 0 && !t.hadTurn {
		return
	}
	if p := t.producer; p != nil && p.next <= t.next {
		return
	}
	if c := t.consumer; c != nil && (t.next-c.next >= e.buffer || e.inOrder && c.full != 0) {
		return
	}
	if e.disturbed && t.held() {
		return
	}
	if t.paced {
		if at := e.earliest(&e.source, t.op, t.next); at > e.now {
			t.state = sleeping
			e.schedule(t, at)
			return
		}
	}
	if t.light {
		e.begin(t)
		return
	}
	t.state = queued
	e.candidates.push(t.priority())
}

func (e *engine) schedule(t *task, at ticks) {
	t.due = at
	e.events.push(entry{at, uint64(t.id)})
}

// begin starts a task whose resources are free.
func (e *engine) begin(t *task) {
	t.state, t.began = running, e.now
	length := t.op.length.least
	if t.activity == computing {
		length = t.op.length.of(t.next)
		t.work = length
	} else if t.producer == nil && t.class == regularClass {
		e.source.take(t.next, e.now)
		e.taken = max(e.taken, t.next+1)
	} else if t.class == replayClass && e.listedShares && !t.light {
		length = t.takeFreeBandwidth()
	}
	e.acquire(t)
	switch {
	case t.fluid:
		t.due = never
		e.sharing.add(t, e.now)
	case length == 0:
		t.due = never
		e.instant = append(e.instant, t)
	default:
		e.schedule(t, e.now+length)
	}
	if t.turns != nil {
		e.passTurn(t)
	}
}

// finish ends a running task, and considers those that waited for it.
func (e *engine) finish(t *task) {
	e.release(t, t.work)
	if e.observed {
		e.report(t, false)
	}
	e.operations++
	t.state, t.hadTurn = idle, false
	t.next++
	if t.activity == computing {
		e.computed(t)
	} else {
		e.transferred(t)
	}
	e.consider(t)
	if t.class != regularClass {
		e.recovery.finished(t)
	}
}

func (e *engine) computed(t *task) {
	for _, out := range t.outputs {
		if t.next-out.next >= e.buffer {
			t.full++
		}
		if out.next+1 == t.next {
			out.dataSince = e.now
			e.consider(out)
		}
	}
	for _, in := range t.inputs {
		if in.next == t.next {
			t.missing++
		}
		if t.full == 0 || !e.inOrder {
			e.consider(in)
		}
	}
}

func (e *engine) transferred(t *task) {
	if c := t.consumer; c != nil && c.next+1 == t.next {
		if c.missing--; c.missing == 0 {
			c.dataSince = e.now
			e.consider(c)
		}
	}
	if p := t.producer; p != nil && p.next-t.next+1 == e.buffer {
		if p.full--; p.full == 0 {
			e.madeRoom(p, t)
		}
	}
	if t.to == nil {
		e.sentOut(t)
	}
}

// madeRoom is called when the last full output of a computation has sent a data set.
func (e *engine) madeRoom(t, output *task) {
	if !e.inOrder {
		e.consider(t)
		return
	}
	if output.light {
		t.from.server.waitedToSend(e.now, output.dataSince)
	}
	for _, in := range t.inputs {
		e.consider(in)
	}
}

// cutOff stops a running task, which will begin the same data set again.
func (e *engine) cutOff(t *task) {
	var done ticks
	if t.fluid {
		done = t.work - ticks(t.flow.leftAt(e.now))
		e.sharing.remove(t.flow)
	} else {
		done = ticks(float64(t.work) * (float64(e.now-t.began) / float64(t.due-t.began)))
	}
	e.release(t, done)
	if e.observed {
		e.report(t, true)
	}
	t.state = idle
}

func (e *engine) report(t *task, cutOff bool) {
	r := Record{Op: int(t.index), DataSet: int(t.next), Kind: RegularWork, CutOff: cutOff}
	// Other work belongs to the window while one of the window's data sets is in flight.
	shown := e.taken > int64(e.Window.First) && e.watches(max(e.delivered, int64(e.Window.First))) || e.Window == Window{}
	switch t.class {
	case regularClass:
		shown = e.watches(t.next)
	case replayClass:
		r.Kind = Replay
	case checkpointClass:
		r.Kind, r.DataSet = Checkpoint, -1
	}
	if shown {
		r.Begin, r.End = e.clock.time(t.began), e.clock.time(e.now)
		e.Observer(r)
	}
}
