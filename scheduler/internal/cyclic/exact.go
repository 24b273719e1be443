package cyclic

import (
	"math"
	"slices"

	"github.com/streamsim/streamsim/model"
)

// verdict is how a search for a schedule ended.
type verdict int

const (
	impossible verdict = iota
	found
	undecided
)

// rivals are two operations that may not run together. The arcs that keep them
// apart, one each way, have heights that add up to 1; choosing them is the problem.
type rivals struct {
	op     [2]int32
	node   [2]int // in the matrix
	length [2]float64
	weight float64 // grows with each dead end that they cause
}

// prover decides by branch and bound whether a schedule exists with a given
// latency and a period in a given range. With multi-port links it leaves out the
// clashes between transfers of one link, so it can only refute.
type prover struct {
	*Problem
	pairs  []rivals
	nodes  []int // the operations that have rivals
	budget *budget

	low, high float64 // the range of the period
	d         *distances
	// accept is offered each complete choice of orders, and says whether it will do.
	accept func(orders [][]turn) bool
}

func (p *Problem) newProver() *prover {
	v := &prover{Problem: p}
	node := map[int32]int{}
	for _, members := range p.members {
		for i, a := range members {
			for _, b := range members[i+1:] {
				if p.mayShare(a, b) {
					continue
				}
				pair := rivals{op: [2]int32{a, b}, length: [2]float64{p.ops[a].Time, p.ops[b].Time}, weight: 1}
				for end, op := range pair.op {
					if _, known := node[op]; !known {
						node[op], v.nodes = len(v.nodes), append(v.nodes, int(op))
					}
					pair.node[end] = node[op]
				}
				v.pairs = append(v.pairs, pair)
			}
		}
	}
	return v
}

// wait is the most time that a number of periods can take.
func (v *prover) wait(height float64) float64 {
	if height > 0 {
		return height * v.high
	}
	return height * v.low
}

// leastHeight is the least number of periods that can take the given time.
func (v *prover) leastHeight(time float64) float64 {
	if time -= v.d.tolerance; time > 0 {
		return math.Ceil(time / v.high)
	}
	return math.Ceil(time / v.low)
}

// open sets up the question, and is false if it can be refuted without branching.
func (v *prover) open(low, high, latency float64) bool {
	v.low, v.high = low, high
	n := v.newNetwork(latency, v.budget)
	if v.execution == model.InOrder {
		n.addLinkTotals()
	}
	v.d = newDistances(len(n.out), 0, v.periodFloor*rounding, v.budget)
	v.budget.spend(len(v.d.cells))
	for _, u := range n.all {
		for _, a := range n.out[u] {
			if a.to != n.nowhere && !v.d.require(int(u), int(a.to), n.length[u]-v.wait(float64(a.height))) {
				return false
			}
		}
		v.d.trail = v.d.trail[:0]
	}
	if !n.unchained && !v.queueOnLinks() {
		return false
	}
	v.d = v.d.only(v.nodes, 2*len(v.pairs))
	for i := range v.pairs {
		v.d.cells[v.capCell(i, 0)], v.d.cells[v.capCell(i, 1)] = math.Inf(1), math.Inf(1)
	}
	for i, pair := range v.pairs {
		// Operations that nothing ties together yet may be shifted by whole periods.
		if n.unchained && math.IsInf(v.d.at(pair.node[0], pair.node[1]), -1) && !(v.limit(i, 0, 0) && v.limit(i, 1, 1)) {
			return false
		}
	}
	return v.propagate()
}

// queueOnLinks lengthens the distances to and from each computation, since the
// transfers before it, and those after it, must pass through one link.
func (v *prover) queueOnLinks() bool {
	const mostRounds = 3
	var link []queued
	end := func(transfers []int, x int, lead func(op int) float64) float64 {
		if len(transfers) == 1 {
			return math.Inf(-1) // the distances hold this already
		}
		link = link[:0]
		for _, op := range transfers {
			link = append(link, v.queued(op, x, lead(op)))
		}
		v.budget.spend(8 * len(link))
		return lastEnd(link)
	}
	for round, changed := 0, true; changed && round < mostRounds && !v.budget.spent(); round++ {
		changed = false
		for s := range v.g.Len() {
			for x := range len(v.ops) {
				before := end(v.g.In(s), x, func(op int) float64 { return v.d.at(x, op) })
				after := end(v.g.Out(s), x, func(op int) float64 { return v.d.at(op, x) - v.ops[op].Time })
				if !v.d.require(x, s, before) || !v.d.require(s, x, v.ops[s].Time+after) {
					return false
				}
			}
			changed, v.d.trail = changed || len(v.d.trail) > 0, v.d.trail[:0]
		}
	}
	return true
}

// queued gives a transfer's claim on its link, as seen from operation x.
func (v *prover) queued(op, x int, lead float64) queued {
	// A multi-port transfer may be stretched, so its begin says little of its end.
	if !v.holdsResources(op) || op == x && v.multiPort {
		return queued{lead: math.Inf(-1)}
	}
	return queued{lead, v.ops[op].Time}
}

// capCell holds the greatest height left for the arc out of one end of a pair.
func (v *prover) capCell(pair, end int) int { return v.d.size*v.d.size + 2*pair + end }

func (v *prover) cap(pair, end int) float64 { return v.d.cells[v.capCell(pair, end)] }

func (v *prover) settled(pair int) bool { return v.cap(pair, 0)+v.cap(pair, 1) == 1 }

// limit lowers the cap of an arc, and is false if that is impossible.
func (v *prover) limit(i, end int, height float64) bool {
	pair := &v.pairs[i]
	v.d.write(v.capCell(i, end), height)
	if height+v.cap(i, 1-end) >= 1 && v.d.require(pair.node[end], pair.node[1-end], pair.length[end]-v.wait(height)) {
		return true
	}
	pair.weight++
	return false
}

// propagate lowers every cap to what the distances allow.
func (v *prover) propagate() bool {
	for changed := true; changed && !v.budget.spent(); {
		changed = false
		v.budget.spend(2 * len(v.pairs))
		for i := range v.pairs {
			if v.settled(i) {
				continue
			}
			pair := &v.pairs[i]
			for end := range 2 {
				height := 1 - v.leastHeight(v.d.at(pair.node[end], pair.node[1-end])+pair.length[1-end])
				if height >= v.cap(i, end) {
					continue
				}
				if changed = true; !v.limit(i, end, height) {
					return false
				}
			}
		}
	}
	return true
}

// branch searches below a state in which propagation has succeeded.
func (v *prover) branch() verdict {
	if v.budget.spent() {
		return undecided
	}
	i := v.tightestPair()
	if i == none {
		switch {
		case v.multiPort:
			return undecided
		case v.accept(v.orders()):
			return found
		case v.budget.spent():
			return undecided
		}
		return impossible
	}
	end, height := v.roomierHalf(i)
	for range 2 {
		mark := len(v.d.trail)
		if v.limit(i, end, height) && v.propagate() {
			if result := v.branch(); result != impossible {
				return result
			}
		}
		v.d.undo(mark)
		end, height = 1-end, -height
	}
	return impossible
}

// tightestPair picks the open pair with the least room for its length and its record of dead ends.
func (v *prover) tightestPair() int {
	best, least := none, math.Inf(1)
	v.budget.spend(len(v.pairs))
	for i := range v.pairs {
		if v.settled(i) {
			continue
		}
		pair := &v.pairs[i]
		room := -v.d.at(pair.node[0], pair.node[1]) - v.d.at(pair.node[1], pair.node[0])
		if score := room / ((pair.length[0] + pair.length[1]) * pair.weight); best == none || score < least {
			best, least = i, score
		}
	}
	return best
}

// roomierHalf splits a pair's heights in two, and gives the cap that keeps the half with more slack.
func (v *prover) roomierHalf(i int) (end int, height float64) {
	pair := &v.pairs[i]
	height = math.Floor((v.cap(i, 0) + 1 - v.cap(i, 1)) / 2)
	slack := func(end int, height float64) float64 {
		return v.wait(height) - pair.length[end] - v.d.at(pair.node[1-end], pair.node[end])
	}
	if slack(0, height) >= slack(1, -height) {
		return 0, height
	}
	return 1, -height
}

// orders reads the circular orders from the settled heights.
func (v *prover) orders() [][]turn {
	orders := make([][]turn, len(v.members))
	pair := 0
	for r, members := range v.members {
		type ranked struct {
			turn
			behind int
		}
		row := make([]ranked, len(members))
		for a := range members {
			row[a].op = members[a]
			for b := a + 1; b < len(members); b++ {
				height := int32(v.cap(pair, 0))
				if pair++; a == 0 {
					row[b].lap = -height
				}
				if height <= row[a].lap-row[b].lap {
					row[b].behind++
				} else {
					row[a].behind++
				}
			}
		}
		slices.SortStableFunc(row, func(a, b ranked) int { return a.behind - b.behind })
		for _, t := range row {
			orders[r] = append(orders[r], t.turn)
		}
	}
	return orders
}
