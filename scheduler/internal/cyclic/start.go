package cyclic

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/streamsim/streamsim/model"
)

// stepsOfSort is what sorting or laying out the operations costs for each.
const stepsOfSort = 60

// Construct offers schedules that need no search. Whatever the steps and the
// context, it offers at least one, and on forests and under multi/overlap that one
// has the least period.
func (s *Search) Construct(ctx context.Context, steps int64) {
	if s.multiPort {
		s.Offer(s.laySideBySide())
	}
	if s.Proven() {
		return
	}
	heads, tails := s.leads(nil)
	if s.isForest() {
		s.Offer(s.layForest(heads, tails))
	}
	b := newBudget(ctx, steps)
	var n *network
	for i, rank := range s.lists(heads, tails) {
		if s.Proven() || i > 0 && b.spent() {
			return
		}
		list := rank()
		laid := s.layList(list)
		b.spend(stepsOfSort * len(s.ops))
		if s.Offer(laid); s.Proven() {
			return
		}
		if i == 0 && s.execution != model.InOrder {
			s.packFirst(list, laid, b)
		}
		if s.Proven() || b.spent() {
			return
		}
		if n == nil {
			n = s.networkFor(s.onePort(), b)
		}
		s.retime(n, n.ordersOf(laid))
	}
}

// packFirst tries to pack the least period wanted, and failing that bisects.
func (s *Search) packFirst(list []int32, hint *Schedule, b *budget) {
	const bisections, leastPatience = 5, 20
	random := rand.New(rand.NewPCG(0, 0))
	how := packing{period: s.goal.Known[Period], patience: leastPatience + len(s.ops)/4, list: list, hint: hint}
	if s.goal.Minimise == Latency {
		how.period = s.goal.Limit
	}
	for _, how.crowded = range crowdings {
		if s.Offer(s.pack(how, random, b)); s.Proven() || b.spent() {
			return
		}
	}
	low, high := how.period, min(s.value(), 2*how.period)
	for i := 0; i < bisections && s.goal.Minimise == Period && !b.spent(); i++ {
		how.period, how.crowded = (low+high)/2, crowdings[len(crowdings)-1]
		if !math.IsInf(s.goal.Limit, 1) {
			how.crowded = crowdings[0]
		}
		if s.Offer(s.pack(how, random, b)) {
			high = how.period
		} else {
			low = how.period
		}
	}
}

// crowdings are the values of packing.crowded worth trying, from the best for latency to the surest.
var crowdings = [...]float64{0.98, 2, 0.75, 0.4}
