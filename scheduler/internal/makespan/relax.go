package makespan

import (
	"math"

	"github.com/streamsim/streamsim/scheduler/internal/makespan/disjunctive"
)

// relaxation raises the multi-port bound. It lets each transfer use its two links
// at different times, as two transfers that hold one link each. Shares then gain
// nothing (see sharesCanGain), so the exact one-port search solves what is left.
type relaxation struct {
	*race
	prober
	origin  []int32 // the operation behind each task
	ceiling int64   // the best that the relaxed problem is known to reach
}

func (r *relaxation) advance(steps int64) (int64, bool) {
	best, bound := r.standing()
	if r.grid == nil {
		r.grid, r.ceiling = newGrid(r.shop, best.latency), math.MaxInt64
		r.split()
	}
	latest := before(min(r.ceiling, r.grid.floor(best.latency)))
	if r.aim(min(r.grid.refuting(bound), latest), latest) {
		r.solver.Follow(func(task int32) float64 { return best.slots[r.origin[task]].Begin })
	}
	outcome, spent := r.probe(steps)
	switch outcome {
	case disjunctive.Found:
		starts := r.solver.Starts()
		r.ceiling = r.problem.Makespan(starts)
		r.solver.Follow(func(task int32) float64 { return float64(starts[task]) })
		return spent, before(r.ceiling) >= r.grid.refuting(bound)
	case disjunctive.Impossible:
		r.raiseSharedBound(r.grid.boundAfter(r.deadline))
		return spent, r.deadline < latest
	}
	return spent, true
}

// split takes the one-port problem, and copies each transfer that is on two resources.
func (r *relaxation) split() {
	p := r.grid.problem(r.shop)
	for op := range p.Tasks {
		r.origin = append(r.origin, int32(op))
	}
	taken := make([]bool, len(p.Tasks))
	for _, rivals := range p.Resources {
		for i, op := range rivals {
			if t, twin := r.shop.tasks[op], int32(len(p.Tasks)); taken[op] {
				rivals[i], r.origin, p.Tasks = twin, append(r.origin, op), append(p.Tasks, p.Tasks[op])
				p.Precedence = append(p.Precedence, [2]int32{t.from, twin}, [2]int32{twin, t.to})
			}
			taken[op] = true
		}
	}
	r.problem = p
}
