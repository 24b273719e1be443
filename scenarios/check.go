package scenarios

import (
	"cmp"
	"context"
	"fmt"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/streamsim/streamsim/internal/units"
	"github.com/streamsim/streamsim/internal/version"
	"github.com/streamsim/streamsim/model"
	"github.com/streamsim/streamsim/sim"
)

const (
	// agreement is the relative distance within which a simulated figure equals an analytic one.
	agreement = 1e-6
	// keepingUp is how far above the source's a period may lie in a run that keeps up with it.
	keepingUp = 1e-3
)

// Check validates the scenario's plan or placement, simulates it on the event
// engine without noise, failures or checkpoints, and compares the figures.
func (s *Scenario) Check(ctx context.Context) (*CheckResult, error) {
	check, err := s.check(ctx)
	if err != nil {
		return nil, err
	}
	return &CheckResult{Version: version.Format, Checks: []Check{check}, Warnings: s.header().Warnings}, nil
}

// CheckAllModels is [Scenario.Check] on all six platforms, with one service to a server.
func (s *Scenario) CheckAllModels(ctx context.Context) (*CheckResult, error) {
	executions := []model.Execution{model.Overlap, model.OutOrder, model.InOrder}
	result := &CheckResult{Version: version.Format, Checks: make([]Check, 2*len(executions)), Warnings: s.planHeader(ctx).Warnings}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	if s.Planning.TimeLimit > 0 {
		group.SetLimit(1) // each search takes every core
	}
	for i := range result.Checks {
		variant := *s
		variant.Allocation, variant.Planning.Progress = nil, nil
		variant.Platform.Ports = []model.Ports{model.MultiPort, model.OnePort}[i/len(executions)]
		variant.Platform.Execution = executions[i%len(executions)]
		group.Go(func() (err error) {
			result.Checks[i], err = variant.check(ctx)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return result, nil
}

func (s *Scenario) check(ctx context.Context) (Check, error) {
	ideal := *s
	if s.Allocation == nil {
		ideal.Simulation.InputPeriod = 0 // the plan is checked at its own period
	}
	r, err := ideal.prepare(ctx)
	if err != nil {
		return Check{}, err
	}
	c := Check{
		File: s.File, InSeconds: s.InSeconds, Ports: r.Ports, Execution: r.Execution,
		PeriodBound: r.Analytic.PeriodBound, AnalyticPeriod: r.Analytic.Period, AnalyticLatency: r.Analytic.Latency,
	}
	if r.Plan != nil {
		s.validatePlan(&c, r.Plan)
	} else {
		c.Problems = append(r.Allocation.Problems, overloadedLinks(r.Allocation)...)
		c.Valid = len(c.Problems) == 0
	}
	measured, err := sim.Run(ctx, idealRun(r.Config))
	if err != nil {
		return Check{}, err
	}
	c.compare(measured)
	if r.Allocation != nil && c.Valid && !c.Agrees {
		c.Problems = append(c.Problems, smallBuffers)
	}
	return c, nil
}

// validatePlan trusts no planner: ours are validated like a user's list.
func (s *Scenario) validatePlan(c *Check, plan *PlanFigures) {
	violations := plan.Plan.Validate()
	c.Valid, c.Problems = len(violations) == 0, plan.Problems
	if s.Operations == nil {
		c.Problems = append(describeViolations(violations), c.Problems...)
	}
	if least, mendable := plan.Plan.SmallestPeriod(); mendable {
		c.SmallestValidPeriod = &least
	}
}

// leastDataSets is the shortest run from which we judge a period.
const leastDataSets = 100

// affordableDataSets gives the length of a run of about so many operations, from leastDataSets to most.
func affordableDataSets(g *model.Graph, operations, most int) int {
	return min(most, max(leastDataSets, operations/len(g.Ops())))
}

// idealRun keeps of a run only what the analysis speaks of.
func idealRun(c sim.Config) sim.Config {
	const operations, mostDataSets = 20_000_000, 10_000
	count := affordableDataSets(c.Graph, operations, mostDataSets)
	return sim.Config{
		Graph: c.Graph, Plan: c.Plan, Placement: c.Placement,
		Settings: sim.Settings{
			Engine: sim.Events, InputPeriod: c.InputPeriod, Buffer: c.Buffer, DataSets: max(leastDataSets, cmp.Or(c.DataSets, count)),
		},
	}
}

func (c *Check) compare(measured *sim.Result) {
	if len(measured.Stall) > 0 {
		c.Problems = append(c.Problems, stallProblems(measured)...)
		return
	}
	c.SimulatedPeriod, c.SimulatedLatency, c.Agrees = measured.Period, &measured.Latency.Max, true
	if c.AnalyticLatency == nil {
		// Shared servers follow no cyclic list: deliveries jitter, and the last ones come early.
		c.expect("period", c.AnalyticPeriod, c.SimulatedPeriod, 1, keepingUp)
		return
	}
	c.expect("period", c.AnalyticPeriod, c.SimulatedPeriod, agreement, agreement)
	c.expect("latency", *c.AnalyticLatency, c.SimulatedLatency, agreement, agreement)
}

// expect requires a simulated figure to lie within the given shares below and above the analytic one.
func (c *Check) expect(name string, analytic float64, simulated *float64, below, above float64) {
	if simulated != nil && *simulated >= analytic*(1-below) && *simulated <= analytic*(1+above) {
		return
	}
	time := units.Style{InSeconds: c.InSeconds}.ExactTime
	c.Agrees = false
	c.Problems = append(c.Problems, fmt.Sprintf("the simulated %s is %s, not %s", name, units.Optional(simulated, time), time(analytic)))
}
