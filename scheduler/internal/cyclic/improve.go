package cyclic

import (
	"context"
	"math"
	"runtime"
	"sync"
)

// Improve searches from the best schedule until a proof, for at most about the
// given steps. The result depends on nothing else, unless the context ends. With
// multi-port links it builds on the best one-port schedule, which it does not look for.
func (s *Search) Improve(ctx context.Context, steps int64) {
	s.work(ctx, steps, 0, s.Problem)
}

// Race searches on every core until a proof or the end of the context.
func (s *Search) Race(ctx context.Context) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	kinds := []*Problem{s.Problem}
	if s.multiPort {
		kinds = append(kinds, s.onePort())
	}
	var workers sync.WaitGroup
	for i := range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			s.work(ctx, math.MaxInt64/4, uint64(1+i), kinds...)
			stop()
		})
	}
	workers.Wait()
}

// work runs rounds of doubling length, so that easy problems end early. Seeds 0
// and 1 also look for proofs.
func (s *Search) work(ctx context.Context, steps int64, seed uint64, kinds ...*Problem) {
	const leastPerOp, firstRoundPerOp, longestAnnealing = 50, 1000, 1 << 28
	if steps < int64(leastPerOp*len(s.ops)) || s.Best() == nil || s.Proven() || ctx.Err() != nil {
		return
	}
	var workers []*worker
	for _, p := range kinds {
		workers = append(workers, s.newWorker(p, seed))
	}
	for round := int64(firstRoundPerOp * len(s.ops)); ; round = min(2*round, steps) {
		for _, w := range workers {
			if steps <= 0 || s.Proven() || ctx.Err() != nil {
				return
			}
			// The last round takes all that is left, since a short one would add nothing.
			share := round
			if steps < 2*round {
				share = steps
			}
			var proving int64
			if seed <= 1 {
				proving = w.prove(ctx, share)
			}
			wandering := min(share-proving, longestAnnealing)
			w.wander(newBudget(ctx, wandering))
			steps -= proving + wandering
		}
	}
}
