package graphs

import (
	"cmp"
	"math"
	"slices"
)

// block is a subtree that is placed whole: one service, or several that the
// precedence keeps together. Its figures are for an input of size 1.
type block struct {
	Figures
	root   int
	single bool
	level  int // how many services of the trunk must be above it
}

// sketch is a trunk, which is a chain of the first services of an order, and the
// blocks that are left to hang from it.
type sketch struct {
	trunk  []int
	inner  []Edge  // within the blocks
	blocks []block // the hardest first
	lone   []int   // the blocks that are lone filters, in the order's sequence
	relays []int   // the blocks that are lone services, the best to pass data on first
}

// newSketch makes each service outside the trunk the parent of the blocks that must follow it.
func (p *Problem) newSketch(order []int, trunk int, goal Goal) *sketch {
	k := &sketch{trunk: order[:trunk]}
	n := p.len()
	level, blocks, latency := make([]int, n), make([]block, n), make([]float64, n)
	for i, s := range k.trunk {
		level[s] = i + 1
	}
	groups := make(partition, n)
	groups.reset()
	var children []int
	for _, s := range slices.Backward(order[trunk:]) {
		children = children[:0]
		for _, next := range p.after[s] {
			if child := groups.find(next); child != s {
				groups[child], children = s, append(children, child)
			}
		}
		sortFalling(children, latency)
		b := block{Figures: Figures{p.load(s, len(children)), p.passage(s)}, root: s, single: len(children) == 0}
		for _, parent := range p.before[s] {
			b.level = max(b.level, level[parent])
		}
		for i, child := range children {
			σ, below := p.selectivity[s], blocks[child]
			b.Figures = b.Max(Figures{min(σ*below.Period, 1e200), min(p.transfer+p.work[s]+σ*(float64(i)*p.transfer+below.Latency), 1e200)})
			b.level = max(b.level, below.level)
			k.inner = append(k.inner, Edge{s, child})
		}
		blocks[s], latency[s] = b, b.Latency
	}
	for _, s := range order[trunk:] {
		if groups[s] == s {
			k.blocks = append(k.blocks, blocks[s])
		}
	}
	k.rank(p, order, goal)
	return k
}

func (k *sketch) rank(p *Problem, order []int, goal Goal) {
	slices.SortFunc(k.blocks, func(a, b block) int {
		return cmp.Or(cmp.Compare(goal.Objective(b.Figures), goal.Objective(a.Figures)), a.root-b.root)
	})
	place := make([]int, p.len())
	for i, b := range k.blocks {
		if b.single {
			place[b.root], k.relays = i+1, append(k.relays, i)
		}
	}
	for _, s := range order {
		if place[s] > 0 && p.filters(s) {
			k.lone = append(k.lone, place[s]-1)
		}
	}
	delay := func(i int) float64 {
		if goal.ForLatency {
			return k.blocks[i].Latency
		}
		return p.selectivity[k.blocks[i].root]
	}
	slices.SortFunc(k.relays, func(a, b int) int { return cmp.Or(cmp.Compare(delay(a), delay(b)), b-a) })
}

// outlet is a service that can feed others, or the outside.
type outlet struct {
	input, output   float64 // sizes
	free            float64 // when its next send can begin
	children, level int
}

// planter hangs blocks on outlets so that no figure passes a limit.
type planter struct {
	*Problem
	*sketch
	limit   Figures
	outlets []outlet // the last is the outside
	open    queue    // the roomiest first
	placed  []bool
	edges   []Edge
	tried   []int
}

// plant builds a forest within the limit, or fails. Below the trunk, the filters
// are spread over some branches, since one chain of them has few outlets. Then come
// some relays, and last the other blocks, each on the roomiest outlet.
func (f *planter) plant(branches, relays int) bool {
	outside := f.len()
	f.outlets[outside] = outlet{output: 1}
	f.open, f.edges = f.open[:0], append(f.edges[:0], f.inner...)
	clear(f.placed)
	tip := outside
	for i, s := range f.trunk {
		b := block{Figures: Figures{f.load(s, 1), f.passage(s)}, root: s, single: true}
		if !f.fits(b, tip) {
			return false
		}
		f.hang(b, tip)
		tip, f.outlets[s].level = s, i+1
	}
	if branches > 0 {
		f.branch(tip, branches)
	}
	for s, placed := range f.placed {
		if placed {
			f.reopen(s)
		}
	}
	for _, i := range f.relays[:min(relays, len(f.relays))] {
		f.place(f.blocks[i], tip)
	}
	for _, b := range f.blocks {
		if !f.place(b, tip) {
			return false
		}
	}
	return true
}

// branch gives each filter to the branch that has filtered least and can take it.
func (f *planter) branch(tip, branches int) {
	var ends queue
	for range branches {
		ends.push(math.Inf(-1), tip)
	}
	for _, i := range f.lone {
		b := f.blocks[i]
		for len(ends) > 0 && !f.fits(b, ends[0].service) {
			ends.pop()
		}
		if len(ends) == 0 {
			return
		}
		f.hang(b, ends.pop())
		ends.push(-f.outlets[b.root].output, b.root)
	}
}

// place prefers the outside, which costs nobody a send, unless the block is a
// filter that can make an outlet roomier.
func (f *planter) place(b block, tip int) bool {
	if f.placed[b.root] {
		return true
	}
	outside, chosen := f.len(), -1
	if f.fits(b, outside) && (!b.single || !f.filters(b.root) || !math.IsInf(f.limit.Latency, 1)) {
		chosen = outside
	}
	const mostTried = 8
	for f.tried = f.tried[:0]; chosen < 0 && len(f.open) > 0 && len(f.tried) < mostTried; {
		s := f.open.pop()
		if f.tried = append(f.tried, s); f.fits(b, s) {
			chosen = s
		}
	}
	for _, s := range []int{outside, tip} {
		if chosen < 0 && f.fits(b, s) {
			chosen = s
		}
	}
	if chosen >= 0 {
		if f.hang(b, chosen); b.single {
			f.reopen(b.root)
		}
	}
	for _, s := range f.tried {
		f.reopen(s)
	}
	return chosen >= 0
}

func (f *planter) fits(b block, s int) bool {
	o := &f.outlets[s]
	return o.level >= b.level && f.canSend(s) &&
		Goal{Limit: f.limit}.Allows(Figures{o.output * b.Period, o.free + o.output*b.Latency})
}

func (f *planter) canSend(s int) bool {
	o := &f.outlets[s]
	return s == f.len() || !Below(f.limit.Period, o.input*f.load(s, o.children+1))
}

func (f *planter) hang(b block, parent int) {
	const smallest, largest = 1e-100, 1e100
	s, o := b.root, &f.outlets[parent]
	f.placed[s] = true
	f.outlets[s] = outlet{input: o.output, output: min(o.output*f.selectivity[s], largest),
		free: o.free + o.output*(f.transfer+f.work[s]), level: o.level}
	if o.output > 0 && f.selectivity[s] > 0 {
		f.outlets[s].output = max(f.outlets[s].output, smallest)
	}
	if parent < f.len() {
		o.children, o.free = o.children+1, o.free+o.output*f.transfer
		f.edges = append(f.edges, Edge{parent, s})
	}
}

// reopen ranks an outlet by the heaviest block that it could still take.
func (f *planter) reopen(s int) {
	if !f.canSend(s) {
		return
	}
	key := f.outlets[s].output
	if slack := f.limit.Latency - f.outlets[s].free; key > 0 && !math.IsInf(slack, 1) {
		key = -slack / key
	} else if !math.IsInf(slack, 1) {
		key = math.Inf(-1)
	}
	f.open.push(key, s)
}

// buildForest tries trunks of many lengths, each with many numbers of branches and relays.
func (s *search) buildForest(goal Goal, b *budget) {
	n := s.len()
	f := &planter{Problem: s.Problem, outlets: make([]outlet, n+1), placed: make([]bool, n)}
	try := func(branches, relays int) {
		s.tighten(goal, b, func(limit Figures) (Candidate, bool) {
			f.limit = limit
			planted := f.plant(branches, relays)
			if b.spend(n/8 + 3*len(f.edges)); !planted {
				return Candidate{}, false
			}
			return s.candidate(f.edges, b), true
		})
	}
	fine := s.fineness()
	for _, varied := range []bool{false, true} {
		for _, order := range s.orders(goal) {
			for _, trunk := range ladder(s.lastFilter(order)+1, fine) {
				if !b.spend(5*n) || s.settled(goal) {
					return
				}
				if f.sketch = s.newSketch(order, trunk, goal); !varied {
					try(0, 0)
					continue
				}
				for _, branches := range ladder(len(f.lone), fine)[1:] {
					try(branches, 0)
				}
				for _, relays := range ladder(len(f.relays), 1)[1:] {
					try(0, relays)
				}
			}
		}
	}
}
