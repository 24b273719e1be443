package cyclic

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/streamsim/streamsim/model"
)

// nudge is a relative step that is small, yet far above rounding.
const nudge = 1e-7

// annealer lowers one figure of a network by changing orders along its critical cycle.
type annealer struct {
	*network
	objective Figure
	floor     float64
	random    *rand.Rand

	blocks   []block   // of the current critical cycle
	times    []float64 // valid for the current orders
	previous []turn    // the order that a move changed
	suspects []int32
}

// block is a run of turns of one resource that the critical cycle passes in a row.
type block struct {
	resource, first int32
	turns           int
}

// anneal runs one cooling from the given temperature, until the floor is reached
// or the budget is spent. The network must be minimised. It gives the best
// orders that it met and their value.
func (a *annealer) anneal(hot float64) ([][]turn, float64) {
	const cooling, movesBetweenRewinds = 1.0 / 16, 512
	best, least := cloneOrders(nil, a.orders), a.figure(a.objective)
	steps := float64(a.budget.left)
	a.accept()
	for moves := 1; !a.budget.spent() && len(a.blocks) > 0 && !AtMost(least, a.floor); moves++ {
		temperature := hot * math.Pow(cooling, 1-float64(a.budget.left)/steps)
		if !a.try(temperature * a.random.ExpFloat64()) {
			continue
		}
		if value := a.figure(a.objective); !AtMost(least, value) {
			best, least = cloneOrders(best, a.orders), value
		}
		// Times only ever rise, and would lose their last digits.
		if moves > movesBetweenRewinds {
			moves = 0
			if a.rewind(); !a.raise(a.objective, math.Inf(1), a.all) {
				break
			}
			copy(a.times, a.time)
		}
	}
	return best, least
}

// try makes one move, and keeps it unless it costs more than the allowance.
func (a *annealer) try(allowance float64) bool {
	const stepsOfMove = 40
	a.budget.spend(stepsOfMove + len(a.time)/16)
	b := a.blocks[a.random.IntN(len(a.blocks))]
	r, before := int(b.resource), a.figure(a.objective)
	a.previous = append(a.previous[:0], a.orders[r]...)
	a.move(b)
	a.link(r)
	a.suspects = a.nodesOf(r, a.suspects[:0])
	if a.raise(a.objective, before+allowance, a.suspects) && (a.figure(a.objective) > before || a.lower()) {
		a.accept()
		return true
	}
	copy(a.orders[r], a.previous)
	a.link(r)
	a.set(a.objective, before)
	copy(a.time, a.times)
	return false
}

// lower finds the least value of a figure that is known to be enough. Another
// cycle is often as long as the one just broken, and a small step down finds it.
func (a *annealer) lower() bool {
	enough := a.figure(a.objective)
	for _, probe := range [...]float64{max(a.floor, enough*(1-nudge)), a.floor} {
		a.set(a.objective, probe)
		if !a.raise(a.objective, enough*(1+Precision), a.all) {
			return false
		}
		if a.figure(a.objective) > probe {
			break
		}
	}
	return true
}

// accept takes the current state as the one to move from.
func (a *annealer) accept() {
	a.times = append(a.times[:0], a.time...)
	a.blocks = a.blocks[:0]
	open := false
	for _, s := range a.critical.steps {
		if int(s.node) >= len(a.ops) {
			open = open && a.multiPort && s.node >= a.gates[0]
			continue
		}
		a.addBatches(s.node)
		if s.arc > receiver {
			open = false
			continue
		}
		if r := a.uses[s.node][s.arc]; open && a.blocks[len(a.blocks)-1].resource == r {
			a.blocks[len(a.blocks)-1].turns++
		} else {
			a.blocks = append(a.blocks, block{r, s.node, 2})
		}
		open = true
	}
}

// addBatches lets moves reach the batches that slow a critical transfer down.
func (a *annealer) addBatches(op int32) {
	if a.length[op] == a.ops[op].Time {
		return
	}
	for side, r := range a.uses[op] {
		if r != none && a.batchTime[op][side] == a.length[op] {
			// In front, since the last block may still grow.
			a.blocks = slices.Insert(a.blocks, max(0, len(a.blocks)-1), block{r, op, 1})
		}
	}
}

// move changes a block. Only a change at one of its two ends can shorten the cycle.
func (a *annealer) move(b block) {
	order := a.orders[b.resource]
	first := slices.IndexFunc(order, func(t turn) bool { return t.op == b.first })
	if a.execution != model.InOrder && first+b.turns > len(order) {
		rotate(order, first)
		first = 0
	}
	last := min(first+b.turns, len(order)) - 1
	if a.multiPort && (first == last || a.random.IntN(2) == 0) {
		a.regroup(order, first+a.random.IntN(last-first+1))
		return
	}
	if first == last {
		first--
	}
	distance := 1
	if a.random.IntN(2) == 0 {
		distance += a.random.IntN(last - first)
	}
	if a.random.IntN(2) == 0 {
		first = last - distance
	}
	switch part := order[first : first+distance+1]; a.random.IntN(3) {
	case 0:
		part[0], part[distance] = part[distance], part[0]
	case 1:
		slices.Reverse(part[1:])
		slices.Reverse(part)
	default:
		slices.Reverse(part[:distance])
		slices.Reverse(part)
	}
}

// regroup makes turn i join or leave a batch.
func (a *annealer) regroup(order []turn, i int) {
	j := min(max(i+a.random.IntN(2), 1), len(order)-1)
	if a.random.IntN(3) == 0 {
		order[j-1].op, order[j].op = order[j].op, order[j-1].op
		order[j-1].lap, order[j].lap = order[j].lap, order[j-1].lap
	}
	order[j].joins = !order[j].joins
}
