package sweep

import (
	"math"
	"slices"

	"github.com/streamsim/streamsim/internal/text"
	"github.com/streamsim/streamsim/scenarios"
	"github.com/streamsim/streamsim/sim"
)

// Unit says what a number measures.
type Unit string

// The units.
const (
	Plain     Unit = "plain"
	Count     Unit = "count"
	Share     Unit = "share"
	Time      Unit = "time"
	Rate      Unit = "rate"
	Size      Unit = "size"
	Bandwidth Unit = "bandwidth"
	Truth     Unit = "truth" // 1 or 0 in one run, so that its mean is a share
)

// Figure is a number that a sweep records of each run.
type Figure struct {
	Name  string // its column: its dotted path in the run's JSON, or a digest of a list there
	Title string
	Unit  Unit

	read func(*scenarios.RunResult) float64 // NaN if it does not exist
}

// Figures lists the figures in the order of their columns.
func Figures() []Figure { return slices.Clone(figures) }

// FigureNamed finds a figure by its name, or by last parts of it that no other has.
func FigureNamed(name string) (Figure, error) {
	i, err := text.FindByEnding("figure", name, figureNames())
	if err != nil {
		return Figure{}, err
	}
	return figures[i], nil
}

func (f Figure) higherIsBetter() bool {
	return f.Unit == Rate || f.Unit == Truth || slices.Contains([]string{"simulated.datasets", "allocation.mean_load", "allocation.utilisation"}, f.Name)
}

type (
	simulation = *sim.Result
	plan       = *scenarios.PlanFigures
	allocation = *scenarios.AllocationFigures
	failure    = sim.FailureFigures
)

var figures = []Figure{
	{"simulated.period", "Period", Time, simulated(func(s simulation) float64 { return orNaN(s.Period) })},
	{"simulated.throughput", "Throughput", Rate, simulated(func(s simulation) float64 { return orNaN(s.Throughput) })},
	{"simulated.makespan", "Makespan", Time, simulated(func(s simulation) float64 { return s.Makespan })},
	{"simulated.latency.mean", "Mean latency", Time, latency(func(l sim.Latency) float64 { return l.Mean })},
	{"simulated.latency.p50", "Median latency", Time, latency(func(l sim.Latency) float64 { return l.P50 })},
	{"simulated.latency.p99", "99th percentile of latency", Time, latency(func(l sim.Latency) float64 { return l.P99 })},
	{"simulated.latency.max", "Greatest latency", Time, latency(func(l sim.Latency) float64 { return l.Max })},
	{"simulated.slowdown.output", "Output slowdown in recovery", Share, simulated(func(s simulation) float64 { return orNaN(s.Slowdown.Output) })},
	{"simulated.slowdown.server", "Server slowdown in recovery", Share, simulated(func(s simulation) float64 { return orNaN(s.Slowdown.Server) })},
	{"simulated.slowdown.makespan", "Time lost to failures", Share, simulated(func(s simulation) float64 { return orNaN(s.Slowdown.Makespan) })},
	{"simulated.failures.count", "Failures", Count, simulated(func(s simulation) float64 { return float64(len(s.Failures)) })},
	{"simulated.failures.max_halt", "Longest halt", Time, worst(func(f failure) float64 { return f.Halt })},
	{"simulated.failures.max_recovery_time", "Longest recovery", Time, worst(func(f failure) float64 { return orNaN(f.RecoveryTime) })},
	{"simulated.failures.mean_recovery_time", "Mean recovery time", Time, simulated(meanRecoveryTime)},
	{"simulated.failures.max_catch_up_time", "Longest catch-up", Time, worst(func(f failure) float64 { return orNaN(f.CatchUpTime) })},
	{"simulated.failures.max_replayed", "Most data sets replayed", Count, worst(func(f failure) float64 { return float64(f.Replayed) })},
	{"simulated.backups.max_size", "Largest backup", Size, simulated(largestBackup)},
	{"simulated.datasets", "Data sets delivered", Count, simulated(func(s simulation) float64 { return float64(s.DataSets) })},
	{"simulated.lost", "Data sets lost", Count, simulated(func(s simulation) float64 { return float64(s.Lost) })},
	{"simulated.duplicated", "Data sets duplicated", Count, simulated(func(s simulation) float64 { return float64(s.Duplicated) })},
	{"simulated.operations", "Operations", Count, simulated(func(s simulation) float64 { return float64(s.Operations) })},
	{"simulated.settled", "Runs that settled", Truth, simulated(func(s simulation) float64 { return truth(s.Settled) })},
	{"analytic.period", "Analytic period", Time, func(r *scenarios.RunResult) float64 { return r.Analytic.Period }},
	{"analytic.period_bound", "Bound on the period", Time, func(r *scenarios.RunResult) float64 { return r.Analytic.PeriodBound }},
	{"plan.period", "Planned period", Time, planned(func(p plan) float64 { return p.Period })},
	{"plan.latency", "Planned latency", Time, planned(func(p plan) float64 { return p.Latency })},
	{"plan.period_bound", "Bound on the planned period", Time, planned(func(p plan) float64 { return p.PeriodBound })},
	{"plan.latency_bound", "Bound on the planned latency", Time, planned(func(p plan) float64 { return p.LatencyBound })},
	{"plan.gap", "Gap to the bound", Share, planned(func(p plan) float64 { return p.Gap })},
	{"plan.optimal", "Plans proven optimal", Truth, planned(func(p plan) float64 { return truth(p.Optimal) })},
	{"allocation.server_count", "Servers", Count, allocated(func(a allocation) float64 { return float64(a.ServerCount) })},
	{"allocation.lower_bound", "Bound on the servers", Count, allocated(func(a allocation) float64 { return float64(a.LowerBound) })},
	{"allocation.optimal", "Placements proven optimal", Truth, allocated(func(a allocation) float64 { return truth(a.Optimal) })},
	{"allocation.mean_load", "Mean load", Share, allocated(func(a allocation) float64 { return a.MeanLoad })},
	{"allocation.mean_recovery_cost", "Mean recovery cost", Share, allocated(func(a allocation) float64 { return a.MeanRecoveryCost })},
	{"allocation.utilisation", "Utilisation", Share, allocated(func(a allocation) float64 { return a.Utilisation })},
	{"allocation.worst_slowdown", "Worst analytic slowdown", Share, allocated(func(a allocation) float64 { return a.WorstSlowdown })},
}

func figureNames() []string {
	names := make([]string, len(figures))
	for i, figure := range figures {
		names[i] = figure.Name
	}
	return names
}

func columnOf(name string) int {
	return slices.IndexFunc(figures, func(f Figure) bool { return f.Name == name })
}

func measure(r *scenarios.RunResult) []float64 {
	values := make([]float64, len(figures))
	for i, figure := range figures {
		values[i] = figure.read(r)
	}
	return values
}

func simulated(read func(simulation) float64) func(*scenarios.RunResult) float64 {
	return func(r *scenarios.RunResult) float64 { return read(r.Simulated) }
}

func planned(read func(plan) float64) func(*scenarios.RunResult) float64 {
	return func(r *scenarios.RunResult) float64 { return within(r.Plan, read) }
}

func allocated(read func(allocation) float64) func(*scenarios.RunResult) float64 {
	return func(r *scenarios.RunResult) float64 { return within(r.Allocation, read) }
}

func within[Part any](part *Part, read func(*Part) float64) float64 {
	if part == nil {
		return math.NaN()
	}
	return read(part)
}

func latency(read func(sim.Latency) float64) func(*scenarios.RunResult) float64 {
	return simulated(func(s simulation) float64 {
		if s.DataSets == 0 {
			return math.NaN()
		}
		return read(s.Latency)
	})
}

// worst does not exist without failures, or if one of them never got that far.
func worst(read func(failure) float64) func(*scenarios.RunResult) float64 {
	return simulated(func(s simulation) float64 { return greatest(s.Failures, read) })
}

func largestBackup(s simulation) float64 {
	return greatest(s.Backups, func(b sim.BackupUse) float64 { return b.Size })
}

func greatest[Item any](items []Item, read func(Item) float64) float64 {
	if len(items) == 0 {
		return math.NaN()
	}
	most := 0.0
	for _, item := range items {
		most = max(most, read(item))
	}
	return most
}

func meanRecoveryTime(s simulation) float64 {
	sum := 0.0
	for _, f := range s.Failures {
		sum += orNaN(f.RecoveryTime)
	}
	return sum / float64(len(s.Failures))
}

func orNaN(x *float64) float64 { return within(x, func(x *float64) float64 { return *x }) }

func truth(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}
