package packing

import (
	"context"

	"github.com/streamsim/streamsim/model"
)

// Efforts, in steps of a few nanoseconds.
const (
	quickProof  = 5e6
	longProof   = 1e8
	leastSearch = 2.5e8
	mostSearch  = 5e8
	perService  = 2.5e5
)

// Minimise improves a placement and its lower bound until they meet or the effort
// is spent. It tries harder while maxServers, unless 0, is unmet but not ruled out.
func (p *Problem) Minimise(ctx context.Context, best model.Placement, bound, maxServers int) (model.Placement, int) {
	steps := min(leastSearch+perService*len(p.load), mostSearch)
	best, bound = p.solve(ctx, best, bound, quickProof)
	best = p.improve(ctx, best, bound, steps)
	best, bound = p.solve(ctx, best, bound, longProof)
	if maxServers >= bound {
		best = p.improve(ctx, best, maxServers, mostSearch)
	}
	return best, bound
}
