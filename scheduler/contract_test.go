package scheduler

import (
	"context"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"reflect"
	"testing"
	"time"

	"github.com/streamsim/streamsim/internal/testgraph"
	"github.com/streamsim/streamsim/model"
	"github.com/streamsim/streamsim/sim"
)

type anyPlanner func(ctx context.Context, w model.Workflow, p model.Platform, o Options) ([]*Result, error)

func onGraph(plan func(context.Context, *model.Graph, Options) ([]*Result, error)) anyPlanner {
	return func(ctx context.Context, w model.Workflow, p model.Platform, o Options) ([]*Result, error) {
		g, err := model.NewGraph(w, p)
		if err != nil {
			return nil, err
		}
		return plan(ctx, g, o)
	}
}

func alone(r *Result, err error) ([]*Result, error) { return []*Result{r}, err }

var contractPlanners = []struct {
	name             string
	plan             anyPlanner
	seeds, services  int
	chooses, repeats bool
}{
	{name: "Plan", seeds: 12, services: 9, repeats: true, plan: onGraph(func(ctx context.Context, g *model.Graph, o Options) ([]*Result, error) {
		return alone(planWith(ctx, g, o, effort{share: 0.005}))
	})},
	{name: "Plan in time", seeds: 2, services: 9, plan: onGraph(func(ctx context.Context, g *model.Graph, o Options) ([]*Result, error) {
		o.TimeLimit = 3 * time.Millisecond
		return alone(Plan(ctx, g, o))
	})},
	{name: "Front", seeds: 3, services: 6, repeats: true, plan: onGraph(func(ctx context.Context, g *model.Graph, o Options) ([]*Result, error) {
		return frontWith(ctx, g, o, effort{share: 0.005})
	})},
	{name: "Choose", seeds: 2, services: 3, chooses: true, repeats: true, plan: func(ctx context.Context, w model.Workflow, p model.Platform, o Options) ([]*Result, error) {
		return alone(Choose(ctx, w, p, o))
	}},
	{name: "ChooseFront", seeds: 1, services: 3, chooses: true, repeats: true, plan: ChooseFront},
}

// contractWorkflow draws a workflow; every third has lengths that differ by up to 40 orders of magnitude.
func contractWorkflow(seed, services int, costsOnly bool) model.Workflow {
	random := rand.New(rand.NewPCG(uint64(seed), 5))
	w := testgraph.Workflow(random, services, 0.5)
	for costsOnly && w.Services[0].Work != nil {
		w = testgraph.Workflow(random, services, 0.3)
	}
	if seed%3 == 2 && !costsOnly {
		wild := func() *float64 { return new(random.Float64() * math.Pow10(-random.IntN(2)*random.IntN(41))) }
		for s := range w.Services {
			w.Services[s].Work = wild()
		}
		for e := range w.Edges {
			w.Edges[e].Size = wild()
		}
	}
	return w
}

func TestEveryPlannerKeepsTheContract(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for _, planner := range contractPlanners {
		for seed := range planner.seeds {
			w := contractWorkflow(seed, planner.services, planner.chooses)
			for _, platform := range testgraph.Platforms() {
				t.Run(fmt.Sprintf("%s/seed %d/%v", planner.name, seed, platform), func(t *testing.T) {
					run := func(ctx context.Context, o Options) []*Result {
						results, err := planner.plan(ctx, w, platform, o)
						if err != nil || len(results) == 0 {
							t.Fatalf("%+v: %d results, %v", o, len(results), err)
						}
						checkContract(t, results, o)
						return results
					}
					first := run(t.Context(), Options{})
					if planner.repeats && !reflect.DeepEqual(first, run(t.Context(), Options{})) {
						t.Error("a second run differs")
					}
					plan := first[0].Plan
					run(t.Context(), Options{Objective: Latency})
					run(t.Context(), Options{MaxLatency: 0.95 * plan.Latency()})
					run(t.Context(), Options{Objective: Latency, MaxPeriod: 1.1 * plan.Period})
					run(cancelled, Options{})
					run(cancelled, Options{Objective: Latency, MaxPeriod: plan.Period})
				})
			}
		}
	}
}

func checkContract(t *testing.T, results []*Result, o Options) {
	t.Helper()
	for i, r := range results {
		period, latency := r.Plan.Period, r.Plan.Latency()
		first := math.Inf(1)
		for _, slot := range r.Plan.Slots {
			first = min(first, slot.Begin)
		}
		within := (o.MaxPeriod == 0 || noMore(period, o.MaxPeriod)) && (o.MaxLatency == 0 || noMore(latency, o.MaxLatency))
		for promise, kept := range map[string]bool{
			"begins at 0":                   first == 0,
			"lies above its bounds":         noMore(r.PeriodBound, period) && noMore(r.LatencyBound, latency),
			"meets its bound if optimal":    !r.Optimal || agree(valueOf(r), boundOf(r)),
			"knows if it meets the limits":  r.WithinLimits == within && (!within || !r.LimitsImpossible),
			"says what binds it":            r.Binding != "",
			"has the period that it states": r.PeriodExact == "" || period == nearestFloat(r.PeriodExact),
			"trades period for latency":     i == 0 || period > results[i-1].Plan.Period && latency < results[i-1].Plan.Latency(),
		} {
			if !kept {
				t.Errorf("%+v: not true of result %d that it %s: period %v, latency %v, %+v", o, i, promise, period, latency, r)
			}
		}
		if broken := r.Plan.Validate(); len(broken) > 0 {
			t.Fatalf("%+v: %s", o, broken[0].Message)
		}
		checkReplay(t, r.Plan, o)
	}
}

func nearestFloat(exact string) float64 {
	fraction, isFraction := new(big.Rat).SetString(exact)
	if !isFraction {
		return math.NaN()
	}
	nearest, _ := fraction.Float64()
	return nearest
}

func checkReplay(t *testing.T, p *model.Plan, o Options) {
	t.Helper()
	got, err := sim.Run(t.Context(), sim.Config{Plan: p, Settings: sim.Settings{DataSets: 40, Engine: sim.Events}})
	if err != nil || got.Period == nil {
		t.Fatalf("%+v: %v, %+v", o, err, got)
	}
	if math.Abs(*got.Period-p.Period) > 1e-6*p.Period || math.Abs(got.Latency.Max-p.Latency()) > 1e-6*p.Latency() {
		t.Errorf("%+v: planned %v and %v, simulated %v and %v", o, p.Period, p.Latency(), *got.Period, got.Latency.Max)
	}
}
