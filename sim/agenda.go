package sim

import "math/bits"

// agenda holds the events to come. Only the next few are in its heap. On a large
// graph the rest wait unsorted, by the highest bit in which their time differs from
// a past one (the radix heap of Ahuja, Mehlhorn, Orlin and Tarjan), where an event
// costs the same however many there are.
type agenda struct {
	queue
	horizon ticks // events up to this time are in the heap
	base    ticks
	later   [64][]entry
	filled  uint64 // a bit for each part of later that holds events
}

const (
	// largeGraph is the number of operations from which a run outgrows the processor's nearer caches.
	largeGraph = 8000
	// batch is about how many events a large graph has in its heap.
	batch = 32
)

func newAgenda(operations int) agenda {
	a := agenda{queue: queue{slots: []entry{vacant}}, horizon: never}
	if operations >= largeGraph {
		a.horizon = 0
	}
	return a
}

// postpone takes an event that is past the horizon.
func (a *agenda) postpone(e entry) {
	part := bits.Len64(uint64(e.key^a.base)) & 63
	a.later[part] = append(a.later[part], e)
	a.filled |= 1 << part
}

// refill moves the next few events to the empty heap.
func (a *agenda) refill() {
	for a.filled != 0 && a.size < batch/2 {
		part := bits.TrailingZeros64(a.filled)
		events := a.later[part]
		a.later[part], a.filled = events[:0], a.filled&^(1<<part)
		if part == 0 || len(events) <= batch {
			for _, e := range events {
				a.push(e)
				a.horizon = max(a.horizon, e.key)
			}
			continue
		}
		a.base = never
		for _, e := range events {
			a.base = min(a.base, e.key)
		}
		for _, e := range events { // each goes to a lower part
			a.postpone(e)
		}
	}
}
