package scheduler

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/streamsim/streamsim/model"
)

// grid tries every whole begin time for every operation of a one-port graph whose
// lengths are whole. For a whole period and latency that misses nothing, since the
// rules are then differences of whole numbers. It shares no code with the planner.
type grid struct {
	g               *model.Graph
	period, latency int // a latency of 0 is no limit
	order           []int
	length, begin   []int
}

// gridHasPlan reports whether there is a plan with exactly the period and at most the latency, both in 1/scale.
func gridHasPlan(g *model.Graph, scale, period, latency int) bool {
	b := &grid{g: g, period: period, latency: latency, begin: make([]int, len(g.Ops()))}
	for _, o := range g.Ops() {
		b.length = append(b.length, int(o.Time)*scale)
	}
	for _, s := range g.Order() {
		b.order = append(append(b.order, g.In(s)...), s)
		if last := g.Out(s)[0]; g.Ops()[last].To == model.Outside {
			b.order = append(b.order, last)
		}
	}
	return slices.Max(b.length) <= period && b.place(0)
}

func (b *grid) end(op int) int { return b.begin[op] + b.length[op] }

func (b *grid) place(i int) bool {
	if i == len(b.order) {
		return true
	}
	op := b.order[i]
	o, ready := b.g.Ops()[op], 0
	if !o.IsTransfer() {
		for _, in := range b.g.In(op) {
			ready = max(ready, b.end(in))
		}
	} else if o.From != model.Outside {
		ready = b.end(o.From)
	}
	// The graphs have one entry, whose input may be put at 0. Nothing gains by
	// waiting a whole period, and an operation that holds nothing gains by no wait.
	last := ready + b.period - 1
	if inOrder := b.g.Platform().Execution == model.InOrder; i == 0 || !o.IsTransfer() && b.g.Platform().Execution != model.OutOrder || !inOrder && b.length[op] == 0 {
		last = ready
	}
	for b.begin[op] = ready; b.begin[op] <= last && (b.latency == 0 || b.end(op) <= b.latency); b.begin[op]++ {
		if !slices.ContainsFunc(b.order[:i], func(earlier int) bool { return b.clash(earlier, op) }) && b.place(i+1) {
			return true
		}
	}
	return false
}

func (b *grid) clash(earlier, op int) bool {
	x, y := b.g.Ops()[earlier], b.g.Ops()[op]
	execution := b.g.Platform().Execution
	same := func(s, t int) bool { return s == t && s != model.Outside }
	if execution == model.InOrder && x.IsTransfer() && y.IsTransfer() && same(x.To, y.From) && b.end(op) > b.begin[earlier]+b.period {
		return true
	}
	rivals := x.IsTransfer() && y.IsTransfer() && (same(x.From, y.From) || same(x.To, y.To))
	if execution != model.Overlap {
		rivals = same(x.From, y.From) || same(x.To, y.To) || same(x.From, y.To) || same(x.To, y.From)
	}
	apart := ((b.begin[op]-b.begin[earlier])%b.period + b.period) % b.period
	return rivals && b.length[earlier] > 0 && b.length[op] > 0 && (apart < b.length[earlier] || b.period-apart < b.length[op])
}

// tinyWorkflow has one entry, and small whole lengths that keep every server about equally busy.
func tinyWorkflow(seed uint64) model.Workflow {
	random := rand.New(rand.NewPCG(seed, 6))
	w := model.Workflow{InputSize: new(float64(random.IntN(2)))}
	busy := make([]float64, 4+random.IntN(2))
	for to := 1; to < len(busy); to++ {
		for _, from := range random.Perm(to)[:min(to, 1+random.IntN(3))] {
			size := float64(min(2, random.IntN(5)))
			w.Edges = append(w.Edges, model.Edge{From: strconv.Itoa(from), To: strconv.Itoa(to), Size: &size})
			busy[from], busy[to] = busy[from]+size, busy[to]+size
		}
	}
	for s := range busy {
		work := max(0, slices.Max(busy)-busy[s]+float64(random.IntN(3)-1))
		w.Services = append(w.Services, model.Service{Name: strconv.Itoa(s), Work: &work, OutputSize: new(0.0)})
	}
	return w
}

// checkAgainstGrid looks for a plan that the result's bounds say cannot exist, at
// every period that is a multiple of a half.
func checkAgainstGrid(t *testing.T, seed uint64, g *model.Graph, o Options, r *Result) {
	t.Helper()
	const scale = 2
	below := func(x float64) int { return int(math.Ceil(x*scale-1e-6)) - 1 }
	floor, _ := g.PeriodBound()
	period, latency := below(r.PeriodBound), int(o.MaxLatency*scale)
	if o.Objective == Latency {
		period, latency = int(o.MaxPeriod*scale), below(r.LatencyBound)
	}
	for ; period >= int(floor)*scale; period-- {
		if gridHasPlan(g, scale, period, latency) {
			t.Errorf("seed %d on %v, %+v: a plan has period %d/%d and latency %d/%[5]d, against %+[7]v", seed, g.Platform(), o, period, scale, latency, r)
		}
		if latency == 0 || g.Platform().Execution == model.InOrder {
			return // a plan with a shorter period would give one with this period
		}
	}
}

func TestBruteForceBeatsNoProvenOptimum(t *testing.T) {
	aboveFloor, onGrid := 0, 0
	for seed := range uint64(bruteSeeds) {
		w := tinyWorkflow(seed)
		if len(w.Edges) > 7 { // the grid would take seconds
			continue
		}
		for _, platform := range []model.Platform{oneInOrder, oneOutOrder, oneOverlap} {
			g := graphOn(t, w, platform)
			floor, _ := g.PeriodBound()
			fastest, quickest := validPlan(t, g, Options{}, 1).Plan, validPlan(t, g, Options{Objective: Latency}, 1).Plan
			for _, o := range []Options{
				{}, {MaxLatency: quickest.Latency()}, {MaxLatency: quickest.Latency() + 1},
				{Objective: Latency, MaxPeriod: math.Ceil(fastest.Period)}, {Objective: Latency, MaxPeriod: math.Ceil(fastest.Period) + 1},
			} {
				r := validPlan(t, g, o, 1)
				if !r.Optimal {
					t.Errorf("seed %d on %v, %+v: no proof", seed, platform, o)
				}
				checkAgainstGrid(t, seed, g, o, r)
				shared := validPlan(t, g.Under(model.MultiPort, platform.Execution), o, 0.05)
				if !noMore(valueOf(shared), valueOf(r)) || !noMore(boundOf(shared), valueOf(shared)) {
					t.Errorf("seed %d on %v, %+v: %v with one port, but with shares %v and %+v", seed, platform, o, valueOf(r), valueOf(shared), shared)
				}
				if o.Objective != Latency && r.Plan.Period > floor {
					aboveFloor++
				}
				if period := r.Plan.Period; period == math.Trunc(period) && period > 0 {
					if onGrid++; !gridHasPlan(g, 1, int(period), int(math.Ceil(r.Plan.Latency()))) {
						t.Errorf("seed %d on %v, %+v: brute force misses a valid plan", seed, platform, o)
					}
				}
			}
		}
	}
	if aboveFloor < bruteSeeds || onGrid < bruteSeeds {
		t.Errorf("only %d optima lay above the bound, and %d on the grid", aboveFloor, onGrid)
	}
}

const bruteSeeds = 25
