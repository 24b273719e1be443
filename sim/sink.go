package sim

import "slices"

// sink is the outside world. It keeps its own count of what each exit has sent,
// so losses and duplicates are measured rather than assumed.
type sink struct {
	received   []int64 // by exit
	firstExit  int32   // the exits are the graph's last operations
	lagging    int     // exits that have not sent the next data set to deliver
	delivered  int64
	duplicated int64
	heldUntil  ticks // when the reserve lets out a data set that is otherwise complete
	onDelivery func(at, arrival ticks)

	finalUsage []usage // at the last delivery
}

func (e *engine) openSink() {
	first := slices.IndexFunc(e.tasks, func(t *task) bool { return t.activity == sending && t.to == nil })
	e.sink = sink{received: make([]int64, len(e.ops)-first), firstExit: int32(first), lagging: len(e.ops) - first, heldUntil: never}
}

func (e *engine) sentOut(t *task) {
	n, received := t.next-1, &e.received[t.index-e.firstExit]
	if n < *received {
		e.duplicated++
	}
	if n != *received {
		return // after a gap, nothing more from this exit is in order
	}
	if *received++; n == e.delivered {
		if e.lagging--; e.lagging == 0 {
			e.deliver()
		}
	}
}

func (e *engine) deliver() {
	e.heldUntil = never
	for e.lagging == 0 {
		if e.hold > 0 {
			if at := e.source.arrival(e.delivered) + e.hold; at > e.now {
				e.heldUntil, e.alarm = at, min(e.alarm, at)
				return
			}
		}
		e.onDelivery(e.now, e.source.retire(e.delivered))
		e.delivered++
		for _, count := range e.received {
			if count == e.delivered {
				e.lagging++
			}
		}
	}
	if e.delivered == e.count {
		e.finalUsage = e.usageSoFar()
	}
}
