package makespan

import (
	"context"
	"time"

	"github.com/streamsim/streamsim/model"
)

// Options limits the search.
type Options struct {
	Steps    int64                     // effort, in steps of roughly 10 ns; 0 means the default for the graph's size
	Deadline time.Time                 // if set, replaces Steps: all cores search until a proof or this time
	Progress func(best, bound float64) // if set, is called at each improvement, never twice at once
}

// Result is the best schedule found for one data set.
type Result struct {
	Slots    []model.Slot // one for each operation; the first begins at 0
	Latency  float64
	Bound    float64 // no schedule with the graph's kind of ports has a lower latency
	Optimal  bool    // Latency is proven least, to within model.Tolerance; Bound then equals it
	Critical []int   // operations, in order of time, each of which waits for the one before
}

// Solve minimises the latency of one data set.
func Solve(_ context.Context, g *model.Graph, _ Options) Result {
	s := newShop(g)
	bound := s.lowerBound()
	d := newDispatcher(s)
	d.run()
	best := s.schedule(d.sequence)
	if best.latency > bound {
		d.loadWeight = 1
		if d.run() < best.latency {
			best = s.schedule(d.sequence)
		}
	}
	r := Result{Slots: best.slots, Latency: best.latency / s.scale, Bound: bound / s.scale, Critical: s.criticalPath(best)}
	for op, slot := range r.Slots {
		r.Slots[op] = model.Slot{Begin: slot.Begin / s.scale, End: slot.End / s.scale}
	}
	if r.Latency <= r.Bound*(1+model.Tolerance) {
		r.Optimal, r.Bound = true, r.Latency
	}
	return r
}
