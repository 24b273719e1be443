package cyclic

import (
	"context"
	"math"
	"math/rand/v2"
	"runtime"
	"sync"

	"github.com/streamsim/streamsim/model"
)

// Moves says which schedules a search on a multi-port platform looks at.
type Moves int

// The choices; on a one-port platform they are the same.
const (
	AllMoves   Moves = iota
	SharesOnly       // one-port schedules were searched elsewhere, and the best was offered
)

// Improve searches from the best schedule until a proof, for at most about the
// given steps. The result depends on nothing else, unless the context ends.
func (s *Search) Improve(ctx context.Context, steps int64, moves Moves) {
	s.work(ctx, steps, moves, 0)
}

// Race searches on every core until a proof or the end of the context.
func (s *Search) Race(ctx context.Context) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	var workers sync.WaitGroup
	for i := range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			s.work(ctx, math.MaxInt64/4, AllMoves, uint64(1+i))
			stop()
		})
	}
	workers.Wait()
}

// work runs rounds of doubling length, so that easy problems end early. Seeds 0
// and 1 also look for proofs.
func (s *Search) work(ctx context.Context, steps int64, moves Moves, seed uint64) {
	const firstRoundPerOp, longestAnnealing = 1000, 1 << 28
	if best, _ := s.State(); best == nil || s.Proven() || ctx.Err() != nil {
		return
	}
	var workers []*worker
	if !s.multiPort || moves == AllMoves {
		workers = append(workers, s.newWorker(s.onePort(), seed))
	}
	if s.multiPort {
		workers = append(workers, s.newWorker(s.Problem, seed))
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
			steps -= share
			if seed <= 1 {
				share -= w.prove(ctx, share)
			}
			w.wander(newBudget(ctx, min(share, longestAnnealing)))
		}
	}
}

// worker holds what one goroutine keeps between rounds, for one kind of port.
type worker struct {
	*Search
	annealer annealer
	prover   *prover // nil if the problem is too large for it
	refuted  float64 // no schedule of its kind lies below this
	probed   bool
	unit     float64 // the mean length of the transfers that compete
	rounds   int
}

func (s *Search) newWorker(p *Problem, seed uint64) *worker {
	w := &worker{Search: s, annealer: annealer{
		network: s.networkFor(p, nil), objective: s.goal.Minimise, random: rand.New(rand.NewPCG(seed, 1)),
	}}
	transfers, pairs := 0, 0
	for _, members := range p.members {
		pairs += len(members) * (len(members) - 1) / 2
		for _, op := range members {
			if p.ops[op].IsTransfer() {
				w.unit, transfers = w.unit+p.ops[op].Time, transfers+1
			}
		}
	}
	w.unit /= float64(max(1, transfers))
	if len(p.ops) <= mostOpsToProve && pairs <= mostPairsToProve {
		w.prover = p.newProver()
	}
	return w
}

// wander spends a round on heuristics.
func (w *worker) wander(b *budget) {
	a := &w.annealer
	a.budget = b
	w.rounds++
	if _, bound := w.State(); AtMost(w.value(), max(bound, w.refuted)) {
		return
	}
	if !a.multiPort && w.execution != model.InOrder {
		w.repack(b, b.left-b.left/4)
	}
	if !w.start() {
		return
	}
	_, a.floor = w.State()
	heats := [...]float64{0.05, 0.3, 0.12}
	orders, value := a.anneal(w.unit * heats[w.rounds%len(heats)])
	if !AtMost(w.value(), value) || !a.multiPort {
		const stepsToRetime = 2000
		a.budget = &budget{ctx: context.WithoutCancel(b.ctx), left: int64(stepsToRetime * len(w.ops))}
		w.retime(a.network, orders)
	}
}

// start loads the annealer with the best schedule of its kind. With shares, every
// other round begins with all transfers side by side instead.
func (w *worker) start() bool {
	a := &w.annealer
	w.mutex.Lock()
	from := w.plain
	if a.multiPort {
		from = w.best
	}
	w.mutex.Unlock()
	if a.multiPort && w.rounds%2 == 1 && w.retime(a.network, w.sideBySideOrders()) {
		return true
	}
	return from != nil && w.retime(a.network, a.ordersOf(from))
}

// repack tries random packings that would beat the best schedule, until the budget is down to stop.
func (w *worker) repack(b *budget, stop int64) {
	a := &w.annealer
	for b.left > stop && !w.Proven() {
		best, bound := w.State()
		noise := make([]float64, len(w.ops))
		for _, op := range w.flow {
			noise[op] = a.random.ExpFloat64() * w.unit
		}
		heads, tails := w.leads(noise)
		how := packing{
			period: w.goal.Limit, crowded: crowdings[a.random.IntN(len(crowdings))], patience: len(w.ops), hint: best,
			list: w.listBy(func(op int32) float64 { return heads[op] - tails[op] }),
		}
		if w.goal.Minimise == Period {
			how.period = bound + max(0, 1.25*a.random.Float64()-0.25)*(best.Period-bound)
		}
		b.spend(stepsOfSort * len(w.ops))
		if packed := w.pack(how, a.random, b); packed != nil {
			w.Offer(packed)
			w.retime(a.network, a.ordersOf(packed))
		}
	}
}
