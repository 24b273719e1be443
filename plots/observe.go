package plots

import (
	"context"
	"errors"
	"math"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/streamsim/streamsim/model"
	"github.com/streamsim/streamsim/scenarios"
	"github.com/streamsim/streamsim/sim"
)

var errNoScenario = errors.New("the result's scenario is missing")

func graphOf(r *scenarios.RunResult) (*model.Graph, error) {
	switch {
	case r == nil || r.Simulated == nil:
		return nil, errors.New("there is no simulated run to draw")
	case r.Config.Graph != nil:
		return r.Config.Graph, nil
	case r.Config.Plan != nil:
		return r.Config.Plan.Graph, nil
	}
	return nil, errors.New("the result does not say what was simulated; one read from JSON can only be redrawn")
}

func planOf(s *scenarios.Scenario, r *scenarios.PlanResult) (*model.Plan, error) {
	if s == nil {
		return nil, errNoScenario
	}
	if r == nil || r.Plan == nil {
		return nil, errors.New("the result holds no plan; one read from JSON can only be redrawn")
	}
	return r.Plan, nil
}

// hostsOf gives each service's server, or nil with one service to a server.
func hostsOf(g *model.Graph, p model.Placement) ([]int, error) {
	if p == nil {
		return nil, nil
	}
	return p.Hosts(g)
}

// usualPeriod is the time between deliveries when nothing has failed.
func usualPeriod(r *scenarios.RunResult) float64 {
	if measured := r.Simulated.Period; measured != nil && (len(r.Simulated.Failures) == 0 || r.Analytic.Period == 0) {
		return max(*measured, r.Analytic.Period)
	}
	return r.Analytic.Period
}

func leastLatency(r *sim.Result) float64 {
	if len(r.Latency.Percentiles) == 0 {
		return 0
	}
	return r.Latency.Percentiles[0]
}

// rerun simulates again, in the order of time, until watch says that it has seen enough.
func rerun(ctx context.Context, config sim.Config, window sim.Window, watch func(sim.Record) (enough bool)) error {
	running, stop := context.WithCancel(ctx)
	defer stop()
	done := false
	config.Engine, config.Window = sim.Events, window
	config.Observer = func(r sim.Record) {
		if !done && watch(r) {
			done = true
			stop()
		}
	}
	_, err := sim.Run(running, config)
	if done {
		return ctx.Err()
	}
	return err
}

// observe gathers what the figures of a run need and its result does not hold.
func (d *drawing) observe(ctx context.Context, g *model.Graph, r *scenarios.RunResult) error {
	hosts, err := hostsOf(g, r.Config.Placement)
	if err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	d.Schedule = openingSchedule(g, hosts, r)
	group.Go(func() error { return d.Schedule.fill(ctx, r) })
	if f, found := tellingFailure(r.Simulated.Failures); found {
		d.FailureSchedule = failureSchedule(g, hosts, r, f)
		group.Go(func() error { return d.FailureSchedule.fill(ctx, r) })
		group.Go(func() (err error) {
			d.Recovery, err = viewRecovery(ctx, r, f)
			return err
		})
	}
	return group.Wait()
}

// tellingFailure picks the first failure with something to replay, or else the first.
func tellingFailure(failures []sim.FailureFigures) (sim.FailureFigures, bool) {
	if len(failures) == 0 {
		return sim.FailureFigures{}, false
	}
	return failures[max(0, slices.IndexFunc(failures, func(f sim.FailureFigures) bool { return f.Replayed > 0 }))], true
}

// recoveredAt counts a recovery that never ends as lasting until the end of the run.
func recoveredAt(f sim.FailureFigures, r *sim.Result) float64 {
	if f.RecoveryTime == nil {
		return max(f.At, r.Makespan)
	}
	return f.At + *f.RecoveryTime
}

func openingSchedule(g *model.Graph, hosts []int, r *scenarios.RunResult) *schedule {
	s := newSchedule(g, servicesNamed(g, r.Analytic.Bottleneck.Services), hosts)
	begin, end := 0.0, g.LatencyBound()
	if plan := r.Config.Plan; plan != nil && r.Simulated.Policy != sim.Greedy {
		begin, end = s.plannedSpan(plan)
	}
	if r.Config.Reserve > 0 {
		end = max(end, leastLatency(r.Simulated))
	}
	shown := fewPeriods(begin, end, usualPeriod(r))
	if last := r.Simulated.Makespan; last > 0 && shown[1] > last {
		shown = [2]float64{max(0, shown[0]-(shown[1]-last)), last}
	}
	s.Stretches = [][2]float64{shown}
	return s
}

// failureSchedule shows a few periods around each turn of a failure's story: the
// checkpoint before it, the failure, the start of replay and its end.
func failureSchedule(g *model.Graph, hosts []int, r *scenarios.RunResult, f sim.FailureFigures) *schedule {
	s := newSchedule(g, servicesNamed(g, []string{f.Service}), hosts)
	s.Origin = f.At
	recovery, period, recovered := r.Config.Recovery, usualPeriod(r), recoveredAt(f, r.Simulated)
	turns := []float64{f.At, min(f.At+recovery.RestartDelay, recovered), recovered}
	if every := recovery.CheckpointInterval; every > 0 && recovery.CheckpointCost > 0 && f.At >= every {
		turns = slices.Insert(turns, 0, math.Floor(f.At/every)*every)
	}
	for _, turn := range turns {
		begin, end := max(0, turn-2*period), turn+4*period
		if last := len(s.Stretches) - 1; last >= 0 && begin < s.Stretches[last][1]+5*period {
			s.Stretches[last][1] = end
		} else {
			s.Stretches = append(s.Stretches, [2]float64{begin, end})
		}
	}
	return s
}

// fill runs the simulation as far as the schedule's last stretch.
func (s *schedule) fill(ctx context.Context, r *scenarios.RunResult) error {
	first, last := s.Stretches[0], s.Stretches[len(s.Stretches)-1]
	for _, f := range r.Simulated.Failures {
		if until := recoveredAt(f, r.Simulated); f.At <= last[1] && until >= first[0] {
			for _, service := range servicesNamed(s.graph, []string{f.Service}) {
				if s.hasRow(service) {
					s.Outages = append(s.Outages, outage{s.rowOf[service], f.At, until})
				}
			}
		}
	}
	// An operation is seen when it ends, so those that run past the chart's edge need more time.
	enough := last[1] + 2*(last[1]-last[0]) + r.Config.Recovery.CheckpointCost/s.graph.Platform().Speed
	return rerun(ctx, r.Config, sim.Window{}, func(record sim.Record) bool {
		s.add(record)
		return record.Begin > enough
	})
}
