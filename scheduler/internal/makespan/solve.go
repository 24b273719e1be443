package makespan

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"runtime"
	"time"

	"github.com/streamsim/streamsim/model"
	"github.com/streamsim/streamsim/scheduler/internal/makespan/disjunctive"
)

// Options limits the search.
type Options struct {
	Steps    int64                     // effort, in steps of 10 to 20 ns; 0 means the default for the graph's size
	Deadline time.Time                 // if set, replaces Steps: all cores search until a proof or this time
	Progress func(best, bound float64) // if set, is called at each improvement, never twice at once
}

// Result is the best schedule found for one data set.
type Result struct {
	Slots    []model.Slot // one for each operation; the first begins at 0
	Latency  float64
	Bound    float64 // no schedule with the graph's kind of ports has a lower latency
	Optimal  bool    // Latency is proven least, to within model.Tolerance; Bound then equals it
	Critical []int   // operations, in order of time, each of which waits for the one before
}

// Solve minimises the latency of one data set. Without a deadline the result
// depends on the graph and Steps alone. If ctx ends, it gives the best so far.
func Solve(ctx context.Context, g *model.Graph, o Options) Result {
	r := newRace(g, o.Progress)
	if !r.solved() && !math.IsInf(r.bestOnePort.latency, 1) {
		r.search(ctx, o)
	}
	return r.result()
}

func (r *race) search(ctx context.Context, o Options) {
	if !o.Deadline.IsZero() {
		ctx, cancel := context.WithDeadline(ctx, o.Deadline)
		defer cancel()
		cores := runtime.GOMAXPROCS(0)
		run(ctx, append(r.onePortRunners(cores), r.multiPortRunners(cores)...), cores, math.MaxInt64)
		return
	}
	steps := cmp.Or(o.Steps, min(20_000_000+20_000*int64(r.shop.services), 120_000_000))
	// The one-port searches go first and alone, so that they find the same for both kinds of port.
	run(ctx, r.onePortRunners(1), 1, steps)
	// Shares seldom end in a proof, so a small graph must not get the whole effort.
	size := int64(len(r.shop.tasks))
	if steps /= 3; o.Steps == 0 {
		steps = min(steps, 1000*size*size)
	}
	run(ctx, r.multiPortRunners(1), 1, steps)
}

// Sizes of problems, in variables of the exact search.
const (
	provable   = 1_500     // up to here a proof is likely
	searchable = 100_000   // above this the exact search gets nowhere, but in windows
	shareable  = 2_000_000 // above this one trial of shares takes too long
)

// onePortRunners gives enough searches to keep the cores busy.
func (r *race) onePortRunners(cores int) []runner {
	variables, size := r.shop.variables(), int64(len(r.shop.tasks))
	cautious, bold, windows := int64(1), int64(1), int64(6)
	if variables <= provable {
		cautious, bold, windows = 8, 2, 3
	}
	// The handicaps let the cautious search finish an easy problem before the rest are set up.
	const handicap = 20_000
	var runners []runner
	for seed := uint64(0); len(runners) < cores; seed++ {
		runners = append(runners,
			runner{search: &sampler{race: r, random: newRandom(seed)}, weight: 1},
			runner{search: &windowSearch{race: r, random: newRandom(seed)}, weight: windows, setup: 100 * size, spent: windows * (handicap + 50*size)})
		if variables <= searchable {
			setup := disjunctive.SetupSteps * variables
			runners = append(runners,
				runner{search: &exactSearch{race: r, prober: prober{seed: seed}}, weight: cautious, setup: setup, spent: setup},
				runner{search: &exactSearch{race: r, prober: prober{seed: seed, bold: true}}, weight: bold, setup: setup, spent: bold*handicap + setup})
		}
	}
	for i := range runners {
		runners[i].over = r.onePortSolved
	}
	return runners
}

// multiPortRunners gives the searches that only shared links need.
func (r *race) multiPortRunners(cores int) []runner {
	if !r.multiPort {
		return nil
	}
	var runners []runner
	variables := r.shop.variables()
	if variables <= searchable {
		setup := disjunctive.SetupSteps * variables
		runners = append(runners, runner{search: &relaxation{race: r, prober: prober{bold: variables > provable/3}}, over: r.solved, weight: 1, setup: setup})
	}
	if variables <= shareable {
		for seed := range uint64(cores) {
			runners = append(runners, runner{search: &shareSearch{race: r, random: newRandom(seed)}, over: r.solved, weight: 2, setup: variables})
		}
	}
	return runners
}

func newRandom(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

func (r *race) result() Result {
	best, bound := r.standing()
	scale := r.shop.scale
	result := Result{
		Slots: make([]model.Slot, len(best.slots)), Latency: best.latency / scale, Bound: bound / scale,
		Optimal: meets(best.latency, bound), Critical: r.shop.criticalPath(best),
	}
	for op, slot := range best.slots {
		result.Slots[op] = model.Slot{Begin: slot.Begin / scale, End: slot.End / scale}
	}
	if result.Optimal {
		result.Bound = result.Latency
	}
	return result
}
