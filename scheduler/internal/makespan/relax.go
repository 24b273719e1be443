package makespan

import (
	"math/rand/v2"

	"github.com/streamsim/streamsim/scheduler/internal/makespan/disjunctive"
)

// relaxation raises the multi-port bound. If each transfer is excused from one of
// its two links, shares gain nothing (see sharesCanGain), so the exact one-port
// search solves what is left. Every way of excusing them gives a bound.
type relaxation struct {
	*race
	random   *rand.Rand
	grid     *grid
	problem  *disjunctive.Problem
	solver   *disjunctive.Solver
	deadline int64
}

func (r *relaxation) advance(steps int64) (int64, bool) {
	best, bound := r.standing()
	if r.grid == nil {
		r.grid = newGrid(r.shop, best.latency)
		r.problem = r.grid.problem(r.shop)
	}
	if r.solver == nil {
		r.problem.Resources, r.deadline = r.drawResources(), before(r.grid.floor(best.latency))
		r.solver = disjunctive.New(r.problem, r.deadline, 0)
		r.solver.Follow(func(op int32) float64 { return best.slots[op].Begin })
	}
	outcome := r.solver.Search(r.solver.Steps + steps)
	spent := r.solver.Steps
	r.solver.Steps = 0
	switch outcome {
	case disjunctive.Found:
		r.deadline = before(r.problem.Makespan(r.solver.Starts()))
		r.solver.Tighten(r.deadline)
		if r.deadline < r.grid.refuting(bound) {
			r.solver = nil
		}
	case disjunctive.Impossible:
		r.raiseSharedBound(r.grid.boundAfter(r.deadline))
		r.solver = nil
	}
	return spent, true
}

// drawResources puts each transfer on one of its ports. It ranks whole ports,
// since a port binds most when it keeps all its transfers.
func (r *relaxation) drawResources() [][]int32 {
	resources, rank := make([][]int32, 2*r.shop.services), r.random.Perm(2*r.shop.services)
	for port := range rank {
		if len(r.shop.through(int32(port))) == 1 {
			rank[port] = -1
		}
	}
	for op, t := range r.shop.tasks {
		if t.holdsPorts() {
			kept := t.outPort()
			if rank[t.inPort()] > rank[kept] {
				kept = t.inPort()
			}
			resources[kept] = append(resources[kept], int32(op))
		}
	}
	return resources
}
