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

	"golang.org/x/sync/errgroup"

	"github.com/streamsim/streamsim/faults"
	"github.com/streamsim/streamsim/internal/limits"
	"github.com/streamsim/streamsim/model"
	"github.com/streamsim/streamsim/sim"
)

const (
	// longestRecovery is how long a recovery is waited for, in checkpoint intervals or deadlines.
	longestRecovery = 50
	// catchUpOperations is what all the runs together may be lengthened to, to see them catch up.
	catchUpOperations = 1e8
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

// failEach fails each of the services in a run of its own.
func (d *drill) failEach(ctx context.Context, services []int, reserve int, toCatchUp bool) ([]ServiceFailure, error) {
	failures, errs := make([]ServiceFailure, len(services)), make([]error, len(services))
	var mu sync.Mutex
	done, failed := 0, false
	var jobs errgroup.Group
	jobs.SetLimit(d.Jobs)
	for i, s := range services {
		mu.Lock()
		stop := failed
		mu.Unlock()
		if stop {
			break // every earlier run still ends, so the first error is the same on any number of cores
		}
		jobs.Go(func() error {
			failures[i], errs[i] = d.fail(ctx, s, reserve, toCatchUp)
			mu.Lock()
			defer mu.Unlock()
			if done, failed = done+1, failed || errs[i] != nil; d.Progress != nil {
				d.Progress(reserve, done, len(services))
			}
			return nil
		})
	}
	waited := jobs.Wait()
	return failures, cmp.Or(append(errs, waited)...)
}

// fail lengthens its run until the recovery ends while data still arrives, since
// idle servers would flatter it, and if asked until latency is back to normal.
func (d *drill) fail(ctx context.Context, service, reserve int, toCatchUp bool) (ServiceFailure, error) {
	recovery := d.config.Recovery
	interval, held := recovery.CheckpointInterval, float64(reserve)*d.pace
	full := d.latency.Max + float64(d.stages-1)*held // from then on every service works
	failure := faults.Failure{Service: d.config.Graph.Name(service), At: (math.Ceil(full/interval)+1)*interval - min(d.pace, interval)/1000}
	// What the recovery held up has left by this long after it.
	drain := d.latency.Max + float64(d.stages-d.depths[service])*held + 2*d.pace
	expected := recovery.RestartDelay + max(cmp.Or(recovery.Deadline, interval), d.latency.Max, 2*d.pace)
	affordable := catchUpOperations / float64(d.config.Graph.Len()*len(d.config.Graph.Ops())) * d.pace
	for after := 1.25*expected + drain; ; {
		end := failure.At + after
		r, err := d.simulate(ctx, reserve, end, failure)
		if err != nil {
			return ServiceFailure{}, err
		}
		if len(r.Failures) == 0 {
			return ServiceFailure{}, fmt.Errorf("the run ends before the failure of %s at %g", failure.Service, failure.At)
		}
		f := d.figures(r, end)
		switch {
		case f.RecoveryTime == nil && after > longestRecovery*max(expected, interval)+drain:
			return f, nil
		case f.RecoveryTime == nil:
			after *= 3
		case after < *f.RecoveryTime+drain:
			after = 1.1**f.RecoveryTime + drain
		case !toCatchUp || f.CatchUpTime != nil:
			return f, nil
		case after < 2*(*f.RecoveryTime+drain): // too short to show a trend
			after = 2.1 * (*f.RecoveryTime + drain)
		default:
			f.CatchUpEstimate = d.catchUpEstimate(r, f.At+*f.RecoveryTime, end, reserve)
			if f.CatchUpEstimate == nil {
				return f, nil
			}
			if after = max(1.1*(*f.RecoveryTime+*f.CatchUpEstimate)+drain, 1.5*after); failure.At+after > affordable {
				return f, nil
			}
		}
	}
}

// figures keeps only what happened before the input ended.
func (d *drill) figures(r *sim.Result, end float64) ServiceFailure {
	measured := r.Failures[0]
	f := ServiceFailure{Service: measured.Service, At: measured.At, DataSets: r.DataSets, Replayed: measured.Replayed,
		Halt: measured.Halt, OutputSlowdown: r.Slowdown.Output, WithinLimit: true}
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
	f.WithinLimit = f.slowdown() <= d.maxSlowdown+oneDataSet+model.Tolerance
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
