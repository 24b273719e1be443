package scenarios

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/streamsim/streamsim/faults"
	"github.com/streamsim/streamsim/internal/units"
	"github.com/streamsim/streamsim/model"
	"github.com/streamsim/streamsim/sim"
)

// Run plans or allocates the scenario and simulates it. A user's own list or
// placement is simulated even if it breaks a rule, with a warning. A service that
// fits on no server is a [*scheduler.UnplaceableError].
func (s *Scenario) Run(ctx context.Context) (*RunResult, error) {
	simulate, err := s.Prepare(ctx)
	if err != nil {
		return nil, err
	}
	return simulate(ctx, s.Simulation.Seed)
}

// Prepare plans or allocates once, for many runs. The function that it gives is
// [Scenario.Run] with another seed; goroutines may call it at the same time, and
// its results share the plan or placement.
func (s *Scenario) Prepare(ctx context.Context) (func(ctx context.Context, seed uint64) (*RunResult, error), error) {
	prepared, err := s.prepare(ctx)
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, seed uint64) (*RunResult, error) {
		r := *prepared
		r.Seed, r.Config.Seed, r.Warnings, r.Problems = seed, seed, slices.Clone(r.Warnings), slices.Clone(r.Problems)
		return r.simulate(ctx)
	}, nil
}

func (r *RunResult) simulate(ctx context.Context) (_ *RunResult, err error) {
	if r.Simulated, err = sim.Run(ctx, r.Config); err != nil {
		return nil, err
	}
	r.warn(r.Simulated.Warnings...)
	collision := r.collision()
	if r.fallsBehind() {
		warning := "the run falls behind the source, though the analysis has room for it, so latency grows with the length of the run"
		if r.Config.Recovery.CheckpointCost > 0 {
			warning += "; the analysis leaves out the work of checkpoints"
		}
		if r.Execution != model.InOrder && collision == nil {
			warning += "; " + smallBuffers
		}
		r.warn(warning)
	}
	r.warn(collision...)
	r.Problems = append(r.Problems, stallProblems(r.Simulated)...)
	return r, nil
}

func stallProblems(measured *sim.Result) []string {
	return prefixed("the run stalled: ", measured.Stall)
}

const smallBuffers = "full buffers may hold the stream back: try a larger simulation.buffer"

// fallsBehind reports whether a run without failures, whose analysis can follow
// the source, does not. Poisson arrivals can lengthen the measured period by
// chance, so the lost time must show in the latency too.
func (r *RunResult) fallsBehind() bool {
	const noticeable = 0.01
	measured := r.Simulated
	if r.InputPeriod == nil || measured.Period == nil || len(measured.Failures) > 0 || !within(r.Analytic.Period, *r.InputPeriod) {
		return false
	}
	lag := *measured.Period - *r.InputPeriod
	return lag > noticeable**r.InputPeriod && measured.Latency.Max > lag*float64(measured.DataSets-measured.Warmup)/2
}

// prepare does all of a run but the simulation.
func (s *Scenario) prepare(ctx context.Context) (*RunResult, error) {
	r := &RunResult{
		Header: s.header(), Seed: s.Simulation.Seed, Scheme: cmp.Or(s.Recovery.Scheme, faults.Integrated), Problems: []string{},
		Config: sim.Config{Settings: s.Simulation, Recovery: s.Recovery, Failures: s.Failures},
	}
	place := s.preparePlan
	if s.Allocation != nil {
		place = s.prepareSharing
	}
	if err := place(ctx, r); err != nil {
		return nil, err
	}
	platform := r.Config.Graph.Platform()
	r.Ports, r.Execution = platform.Ports, platform.Execution
	if source := s.Simulation.InputPeriod; source > 0 {
		r.InputPeriod = &source
		if !within(r.Analytic.Period, source) {
			style := units.Style{InSeconds: s.InSeconds}
			r.warn(fmt.Sprintf("the source is faster than the servers: data sets arrive every %s and the analytic period is %s, so latency grows with the length of the run",
				style.ExactTime(source), style.ExactTime(r.Analytic.Period)))
		}
		r.Analytic.Period = max(r.Analytic.Period, source)
	}
	return r, ctx.Err()
}

func (s *Scenario) preparePlan(ctx context.Context, r *RunResult) error {
	plan, err := s.plan(ctx)
	if err != nil {
		return err
	}
	if s.Operations == nil {
		if plan, err = s.suitSource(ctx, plan, &r.Header); err != nil {
			return err
		}
		r.Problems = append(r.Problems, plan.Problems...)
	} else {
		r.warn(prefixed("the list is simulated as it stands, but ", plan.Problems)...)
	}
	r.Plan, r.Config.Plan, r.Config.Graph = plan, plan.Plan, plan.Plan.Graph
	r.Analytic = Analytic{
		PeriodBound: plan.PeriodBound, Period: plan.Period, LatencyBound: &plan.LatencyBound, Latency: &plan.Latency,
		Bottleneck: bottleneckOf(r.Config.Graph),
	}
	return nil
}

func (s *Scenario) prepareSharing(ctx context.Context, r *RunResult) error {
	analysis, err := s.analyse(ctx, &r.Header)
	if err != nil {
		return err
	}
	if r.Allocation, err = s.allocate(ctx, analysis, &r.Header); err != nil {
		return err
	}
	r.Config.Graph, r.Config.Placement = analysis.Graph(), r.Allocation.Placement
	if s.Allocation.Servers == nil {
		r.Problems = append(r.Problems, r.Allocation.Problems...)
	} else {
		r.warn(prefixed("the placement is simulated as it stands, but ", r.Allocation.Problems)...)
	}
	most := -1.0
	for _, server := range r.Allocation.Servers {
		if resource, load := busiestResource(server.Load, server.Downlink, server.Uplink); load > most {
			most, r.Analytic.Bottleneck = load, Bottleneck{Services: server.Services, Resource: resource}
		}
	}
	r.Analytic.PeriodBound = most * s.Simulation.InputPeriod
	r.Analytic.Period = r.Analytic.PeriodBound
	return nil
}

func bottleneckOf(g *model.Graph) Bottleneck {
	_, s := g.PeriodBound()
	b := Bottleneck{Services: []string{g.Name(s)}, Resource: "server"}
	if g.Platform().Execution == model.Overlap {
		receive, compute, send := g.Totals(s)
		b.Resource, _ = busiestResource(compute, receive, send)
	}
	return b
}

func busiestResource(processor, downlink, uplink float64) (name string, load float64) {
	switch load = max(processor, downlink, uplink); load {
	case processor:
		return "processor", load
	case downlink:
		return "downlink", load
	}
	return "uplink", load
}

func prefixed(prefix string, messages []string) []string {
	all := make([]string, len(messages))
	for i, message := range messages {
		all[i] = prefix + message
	}
	return all
}
