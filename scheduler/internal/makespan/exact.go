package makespan

import (
	"cmp"
	"slices"

	"github.com/streamsim/streamsim/scheduler/internal/makespan/disjunctive"
)

// exactSearch asks for a one-port schedule within a deadline, again and again.
// A cautious one asks for any gain, and keeps what it learns. A bold one begins
// at the lower bound, where the tight deadline guides it most, and then bisects.
type exactSearch struct {
	*race
	bold bool
	seed uint64

	grid     *grid
	problem  *disjunctive.Problem
	solver   *disjunctive.Solver
	deadline int64
	guide    *schedule
	refuted  int64 // deadlines that it has shown impossible
}

func (e *exactSearch) advance(steps int64) (int64, bool) {
	best, bound := e.onePort()
	if e.grid == nil {
		e.grid = newGrid(e.shop, best.latency)
		e.problem = e.grid.problem(e.shop)
	}
	latest := before(e.grid.floor(best.latency))
	e.aim(min(e.grid.refuting(bound), latest), latest)
	if e.guide != best {
		e.guide = best
		e.solver.Follow(func(op int32) float64 { return best.slots[op].Begin })
	}
	outcome := e.solver.Search(e.solver.Steps + steps)
	spent := e.solver.Steps
	e.solver.Steps = 0
	switch outcome {
	case disjunctive.Found:
		sequence, starts := slices.Clone(best.sequence), e.solver.Starts()
		slices.SortStableFunc(sequence, func(a, b int32) int { return cmp.Compare(starts[a], starts[b]) })
		e.offer(e.shop.schedule(sequence))
		spent += 10 * int64(len(sequence))
	case disjunctive.Impossible:
		e.solver, e.refuted = nil, e.refuted+1
		e.raiseOnePortBound(e.grid.boundAfter(e.deadline))
		return spent, e.deadline < latest
	}
	return spent, true
}

// aim keeps the deadline among those that are still in doubt.
func (e *exactSearch) aim(earliest, latest int64) {
	target := latest
	if e.bold {
		target = earliest + (latest-earliest)*min(e.refuted, 2)/4
	}
	switch {
	case e.solver == nil || e.deadline < earliest:
		e.solver, e.deadline, e.guide = disjunctive.New(e.problem, target, e.seed), target, nil
	case e.deadline > latest:
		e.deadline = target
		e.solver.Tighten(target)
	}
}
