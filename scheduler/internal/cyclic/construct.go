package cyclic

import (
	"cmp"
	"slices"

	"github.com/streamsim/streamsim/model"
)

// leads gives for each operation the least time before it can begin, and the
// least time left after it ends, if each link carries one transfer at a time.
// Noise, if not nil, delays each transfer.
func (p *Problem) leads(noise []float64) (heads, tails []float64) {
	g := p.g
	heads, tails = make([]float64, len(p.ops)), make([]float64, len(p.ops))
	var link []int
	pass := func(s int, before, after []int, lead []float64) {
		link = sortedBy(append(link[:0], before...), lead)
		for _, op := range link {
			lead[s] = max(lead[s], lead[op]) + p.ops[op].Time
		}
		for _, op := range after {
			if lead[op] = lead[s] + p.ops[s].Time; noise != nil {
				lead[op] += noise[op]
			}
		}
	}
	for _, s := range g.Order() {
		pass(s, g.In(s), g.Out(s), heads)
	}
	for _, s := range slices.Backward(g.Order()) {
		pass(s, g.Out(s), g.In(s), tails)
	}
	return heads, tails
}

func sortedBy(ops []int, key []float64) []int {
	slices.SortFunc(ops, func(a, b int) int { return cmp.Or(cmp.Compare(key[a], key[b]), cmp.Compare(a, b)) })
	return ops
}

// isForest reports whether the graph has no cycle even when edges lose their direction.
func (p *Problem) isForest() bool {
	leader := make([]int, p.g.Len())
	for s := range leader {
		leader[s] = s
	}
	find := func(s int) int {
		for ; leader[s] != s; s = leader[s] {
			leader[s] = leader[leader[s]]
		}
		return s
	}
	for _, o := range p.ops[p.g.Len():] {
		if o.From == model.Outside || o.To == model.Outside {
			continue
		}
		a, b := find(o.From), find(o.To)
		if a == b {
			return false
		}
		leader[a] = b
	}
	return true
}

// layForest reaches the period bound on a forest: each server receives, computes
// and sends without a pause, and each edge fixes the offset between two servers.
// The orders give the least latency if all edges point to, or away from, a root.
func (p *Problem) layForest(heads, tails []float64) *Schedule {
	g := p.g
	slots, seen := make([]model.Slot, len(p.ops)), make([]bool, g.Len())
	type visit struct{ server, by int } // by is an operation that already has its slot
	var row []int
	for root := range g.Len() {
		if seen[root] {
			continue
		}
		seen[root] = true
		slots[root].End = p.ops[root].Time
		tree, first := []visit{{root, root}}, 0.0
		for i := 0; i < len(tree); i++ {
			s := tree[i].server
			row = append(sortedBy(append(row[:0], g.In(s)...), heads), s)
			row = append(row, g.Out(s)...)
			slices.Reverse(sortedBy(row[len(g.In(s))+1:], tails))
			p.layRow(row, slices.Index(row, tree[i].by), slots)
			first = min(first, slots[row[0]].Begin)
			for _, op := range row {
				if other := p.ops[op].From + p.ops[op].To - s; other != model.Outside && !seen[other] {
					seen[other], tree = true, append(tree, visit{other, op})
				}
			}
		}
		for _, v := range tree {
			row = append(append(row[:0], v.server), g.Out(v.server)...)
			if input := g.In(v.server)[0]; p.ops[input].From == model.Outside {
				row = append(row, input)
			}
			for _, op := range row {
				slots[op] = model.Slot{Begin: slots[op].Begin - first, End: slots[op].End - first}
			}
		}
	}
	return p.newSchedule(p.periodFloor, slots)
}

// layRow puts operations end to end around the one at index fixed.
func (p *Problem) layRow(row []int, fixed int, slots []model.Slot) {
	for i := fixed + 1; i < len(row); i++ {
		begin := slots[row[i-1]].End
		slots[row[i]] = model.Slot{Begin: begin, End: begin + p.ops[row[i]].Time}
	}
	for i := fixed - 1; i >= 0; i-- {
		end := slots[row[i+1]].Begin
		slots[row[i]] = model.Slot{Begin: end - p.ops[row[i]].Time, End: end}
	}
}

// laySideBySide slows each transfer to the total of the busier of its two links,
// so that shares fit whenever they run. Under overlap it reaches the period bound.
func (p *Problem) laySideBySide() *Schedule {
	receive, send := make([]float64, p.g.Len()+1), make([]float64, p.g.Len()+1) // index 0 is the outside
	for s := range p.g.Len() {
		receive[s+1], _, send[s+1] = p.g.Totals(s)
	}
	slots := make([]model.Slot, len(p.ops))
	for _, op := range p.flow {
		o, begin := p.ops[op], p.ready(op, slots)
		if o.IsTransfer() && p.holdsResources(int(op)) {
			o.Time = max(send[o.From+1], receive[o.To+1])
		}
		slots[op] = model.Slot{Begin: begin, End: begin + o.Time}
	}
	if p.execution == model.Overlap {
		return p.newSchedule(p.periodFloor, slots)
	}
	return p.Repeat(slots)
}

// reorder sorts a list that follows the flow of data by a key that never falls along it.
func reorder(list []int32, key func(op int32) float64) []int32 {
	type entry struct {
		key  float64
		rank int32
	}
	entries := make([]entry, len(list))
	for i, op := range list {
		entries[i] = entry{key(op), int32(i)}
	}
	slices.SortFunc(entries, func(a, b entry) int {
		if a.key != b.key {
			return cmp.Compare(a.key, b.key)
		}
		return int(a.rank - b.rank)
	})
	sorted := make([]int32, len(entries))
	for i, e := range entries {
		sorted[i] = list[e.rank]
	}
	return sorted
}

// lists gives ways to rank the operations, the most promising first.
func (p *Problem) lists(heads, tails []float64) []func() []int32 {
	blend := func(ofHead, ofTail float64) func() []int32 {
		return func() []int32 {
			return reorder(p.flow, func(op int32) float64 { return ofHead*heads[op] - ofTail*tails[op] })
		}
	}
	return []func() []int32{blend(1, 1), p.roundRobin, blend(1, 0), blend(0, 1)}
}

// roundRobin ranks transfers so that, between two layers that are fully joined,
// each round gives every sender a different receiver.
func (p *Problem) roundRobin() []int32 {
	g := p.g
	depth, key := make([]int, g.Len()), make([]float64, len(p.ops))
	place := make([]int, len(p.ops)) // among its receiver's transfers
	for s := range g.Len() {
		for i, op := range g.In(s) {
			place[op] = i
		}
	}
	for _, s := range g.Order() {
		key[s] = float64(depth[s])
		for i, op := range g.Out(s) {
			rounds := len(g.Out(s))
			if to := p.ops[op].To; to != model.Outside {
				depth[to], rounds = max(depth[to], depth[s]+1), max(rounds, len(g.In(to)))
			}
			key[op] = key[s] + float64((i+place[op])%rounds)/float64(len(p.ops))
		}
	}
	return reorder(p.flow, func(op int32) float64 { return key[op] })
}

// layList gives each operation in turn the earliest slot after all before it on its ports.
func (p *Problem) layList(list []int32) *Schedule {
	slots, free := make([]model.Slot, len(p.ops)), make([]float64, len(p.members)+1) // index 0 is none
	for _, op := range list {
		a, b := p.uses[op][sender]+1, p.uses[op][receiver]+1
		begin := max(p.ready(op, slots), free[a], free[b])
		slots[op] = model.Slot{Begin: begin, End: begin + p.ops[op].Time}
		free[a], free[b] = slots[op].End, slots[op].End
		free[0] = 0
	}
	return p.Repeat(slots)
}
