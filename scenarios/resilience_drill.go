package scenarios

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/streamsim/streamsim/faults"
	"github.com/streamsim/streamsim/internal/limits"
	"github.com/streamsim/streamsim/model"
	"github.com/streamsim/streamsim/sim"
)

const (
	// longestRecovery is how long a recovery is waited for, in checkpoint intervals or deadlines.
	longestRecovery = 50
	// Unless it is thorough, a drill spends about so many operations on seeing runs
	// catch up, and on confirming a reserve.
	catchUpOperations = 1e7
	confirmOperations = 3e7
)

// drill simulates single failures, each in a run just long enough for its figures.
type drill struct {
	ResilienceOptions
	config      sim.Config // without failures, reserve or length
	maxSlowdown float64
	depths      []int   // the most edges from an entry to each service
	stages      int     // how many times a reserve holds a data set back
	paced       bool    // data sets arrive by the clock
	pace        float64 // the time between data sets

	keepsUp bool
	latency sim.Latency // without failures or reserve
}

// drillStall is a run that could not end.
type drillStall struct {
	failures []faults.Failure
	waits    []string
}

func (e *drillStall) Error() string {
	run := "the run without failures"
	if len(e.failures) > 0 {
		run = "the run in which " + e.failures[0].Service + " fails"
	}
	return run + " stalled: " + strings.Join(e.waits, "; ")
}

func newDrill(run *RunResult, o ResilienceOptions) *drill {
	c := run.Config
	c.Failures, c.Noise, c.Arrivals, c.Duration, c.Warmup = nil, sim.Noise{}, sim.Regular, 0, nil
	d := &drill{ResilienceOptions: o, config: c, maxSlowdown: *cmp.Or(c.Recovery.MaxSlowdown, new(1.0)),
		depths: make([]int, c.Graph.Len()), pace: run.Analytic.Period,
		paced: c.InputPeriod > 0 || c.Plan != nil && cmp.Or(c.Policy, sim.Timed) == sim.Timed}
	if d.Jobs <= 0 {
		d.Jobs = runtime.GOMAXPROCS(0)
	}
	for _, s := range c.Graph.Order() {
		for _, op := range c.Graph.Out(s) {
			if child := c.Graph.Ops()[op].To; child != model.Outside {
				d.depths[child] = max(d.depths[child], d.depths[s]+1)
			}
		}
	}
	d.stages = slices.Max(d.depths) + 1
	return d
}

// simulate runs the data sets that arrive in the given time.
func (d *drill) simulate(ctx context.Context, reserve int, length float64, failures ...faults.Failure) (*sim.Result, error) {
	count := math.Ceil(length/d.pace) + 1
	if !(count <= limits.DataSets) {
		return nil, fmt.Errorf("a run through a checkpoint interval of %g needs %.3g data sets, past the limit of %g; shorten the interval or lengthen the input period",
			d.config.Recovery.CheckpointInterval, count, float64(limits.DataSets))
	}
	c := d.config
	c.DataSets, c.Reserve, c.Failures = int(count), reserve, failures
	r, err := sim.Run(ctx, c)
	if err == nil && len(r.Stall) > 0 {
		return nil, &drillStall{failures, r.Stall}
	}
	return r, err
}

// findRhythm doubles a run without failures until its latency stops growing. If it
// never does, or the source always has data, the servers set the pace.
func (d *drill) findRhythm(ctx context.Context) error {
	const leastDataSets, doublings = 50, 5
	length := max(2*d.config.Recovery.CheckpointInterval, leastDataSets*d.pace)
	var r *sim.Result
	for i := 0; i <= doublings && !d.keepsUp; i, length = i+1, 2*length {
		longer, err := d.simulate(ctx, 0, length)
		if err != nil {
			return err
		}
		d.keepsUp = r != nil && longer.Latency.Max <= r.Latency.Max+d.pace/100 && 2*r.Latency.Max < length
		if r == nil || d.keepsUp {
			d.latency = longer.Latency
		}
		r = longer
	}
	if (!d.paced || !d.keepsUp) && r.Period != nil && *r.Period > 0 {
		d.pace = *r.Period
	}
	return nil
}

// trial is a kind of run with one failure.
type trial struct {
	reserve   int
	toCatchUp bool // the run goes on until latency is back to normal
}

// failEach fails each of the services in a run of its own.
func (d *drill) failEach(ctx context.Context, services []int, t trial) ([]ServiceFailure, error) {
	failures, errs := make([]ServiceFailure, len(services)), make([]error, len(services))
	var next atomic.Int64
	var progress sync.Mutex
	var jobs sync.WaitGroup
	done := 0
	for range min(d.Jobs, len(services)) {
		jobs.Go(func() {
			for i := int(next.Add(1)) - 1; i < len(services); i = int(next.Add(1)) - 1 {
				if failures[i], errs[i] = d.fail(ctx, services[i], t); errs[i] != nil {
					// Every earlier run still ends, so the first error is the same on any number of cores.
					next.Store(int64(len(services)))
				}
				progress.Lock()
				if done++; d.Progress != nil {
					d.Progress(t.reserve, done, len(services))
				}
				progress.Unlock()
			}
		})
	}
	jobs.Wait()
	return failures, cmp.Or(errs...)
}

// failureTime is just before the first checkpoint that ends a whole interval in
// which every service has worked.
func (d *drill) failureTime(reserve int) float64 {
	interval := d.config.Recovery.CheckpointInterval
	full := d.latency.Max + float64((d.stages-1)*reserve)*d.pace
	return (math.Ceil(full/interval)+1)*interval - min(d.pace, interval)/1000
}

// affordable gives how long each of so many runs may be for a total of operations.
func (d *drill) affordable(operations float64, runs int) float64 {
	return operations / float64(runs*len(d.config.Graph.Ops())) * d.pace
}

// fail lengthens its run until the recovery ends while data still arrives, since
// idle servers would flatter it.
func (d *drill) fail(ctx context.Context, service int, t trial) (ServiceFailure, error) {
	recovery, held := d.config.Recovery, float64(t.reserve)*d.pace
	failure := faults.Failure{Service: d.config.Graph.Name(service), At: d.failureTime(t.reserve)}
	expected := recovery.RestartDelay + max(cmp.Or(recovery.Deadline, recovery.CheckpointInterval), d.latency.Max, 2*d.pace)
	margin := d.latency.Max + 2*d.pace
	needed := func(recoveryTime float64) float64 { return recoveryTime + margin }
	if t.toCatchUp { // the delay must reach the output, and then show a trend
		margin += float64(d.stages-d.depths[service]) * held
		needed = func(recoveryTime float64) float64 { return 1.6 * (recoveryTime + margin) }
	}
	for after := 1.1 * needed(max(expected, 1.5*held)); ; {
		end := failure.At + after
		r, err := d.simulate(ctx, t.reserve, end, failure)
		if err != nil {
			return ServiceFailure{}, err
		}
		if len(r.Failures) == 0 {
			return ServiceFailure{}, fmt.Errorf("the run ends before the failure of %s at %g", failure.Service, failure.At)
		}
		switch f := d.figures(r, end); {
		case f.RecoveryTime == nil && after > needed(longestRecovery*max(expected, recovery.CheckpointInterval)):
			return f, nil
		case f.RecoveryTime == nil:
			after *= 3
		case after < needed(*f.RecoveryTime):
			after = 1.1 * needed(*f.RecoveryTime)
		case !t.toCatchUp || f.CatchUpTime != nil:
			return f, nil
		default:
			if f.CatchUpEstimate = d.catchUpEstimate(r, f.At+*f.RecoveryTime, end, t.reserve); f.CatchUpEstimate == nil {
				return f, nil
			}
			after = max(1.1*(*f.RecoveryTime+*f.CatchUpEstimate)+margin, 1.5*after)
			if !d.Thorough && failure.At+after > d.affordable(catchUpOperations, d.config.Graph.Len()) {
				return f, nil
			}
		}
	}
}

// figures keeps only what happened before the input ended.
func (d *drill) figures(r *sim.Result, end float64) ServiceFailure {
	measured := r.Failures[0]
	f := ServiceFailure{Service: measured.Service, At: measured.At, DataSets: r.DataSets, Replayed: measured.Replayed,
		Halt: measured.Halt, OutputSlowdown: r.Slowdown.Output, Held: true}
	if measured.RecoveryTime == nil {
		return f
	}
	if recovered := f.At + *measured.RecoveryTime; recovered <= end {
		f.RecoveryTime = measured.RecoveryTime
		if measured.CatchUpTime != nil && recovered+*measured.CatchUpTime <= end {
			f.CatchUpTime = measured.CatchUpTime
		}
	}
	for c, server := range measured.Servers {
		if server.Measured != nil && (f.Slowest == nil || *server.Measured > f.slowdown()) {
			f.Slowest = &SlowedServer{c + 1, server}
		}
	}
	oneDataSet := d.pace / *measured.RecoveryTime
	f.Held = f.slowdown() <= d.maxSlowdown+oneDataSet+model.Tolerance
	return f
}

// catchUpEstimate extends the fall in latency over the last half of the time since
// the recovery. It is nil if latency does not fall.
func (d *drill) catchUpEstimate(r *sim.Result, recovered, end float64, reserve int) *float64 {
	const slowestFall = 1e-4
	line := r.Timeline
	steps := line.MaxLatency[:min(len(line.MaxLatency), int(end/line.Step))]
	steps = steps[min(len(steps), int((recovered+end)/2/line.Step)):]
	first := slices.IndexFunc(steps, func(latency float64) bool { return latency > 0 })
	if first < 0 {
		return nil
	}
	last := len(steps) - 1
	for steps[last] == 0 {
		last--
	}
	fall := (steps[first] - steps[last]) / (float64(last-first) * line.Step)
	if !(fall > slowestFall) {
		return nil
	}
	normal := max(d.latency.Mean, float64(d.stages*reserve)*d.pace)
	return new(end - recovered + max(0, steps[last]-normal)/fall)
}
