package plots

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/streamsim/streamsim/faults"
	"github.com/streamsim/streamsim/internal/units"
	"github.com/streamsim/streamsim/plots/internal/chart"
	"github.com/streamsim/streamsim/plots/internal/page"
	"github.com/streamsim/streamsim/scenarios"
	"github.com/streamsim/streamsim/sim"
)

// recoveryView is the throughput through one failure, in equal steps of time from the failure.
type recoveryView struct {
	Service string          `json:"service"`
	At      float64         `json:"at"`
	Begin   float64         `json:"begin"`
	Step    float64         `json:"step"`
	Curves  []recoveryCurve `json:"curves"`
	Missing []string        `json:"missing,omitempty"` // why a curve could not be had
}

type recoveryCurve struct {
	Scheme       faults.Scheme `json:"scheme,omitempty"` // none with one service to a server
	RecoveryTime *float64      `json:"recovery_time"`
	Halt         float64       `json:"halt"`
	Throughput   []float64     `json:"throughput"`
}

// deliveries holds the time of every stride-th delivery.
type deliveries struct {
	times  []float64
	stride int
}

// by counts deliveries up to a time, spreading each over the gap before it. Whole
// counts would draw a steady stream as a sawtooth.
func (d deliveries) by(time float64) float64 {
	next, _ := slices.BinarySearch(d.times, time)
	count := float64(next)
	if next > 0 && next < len(d.times) {
		count += (time - d.times[next-1]) / (d.times[next] - d.times[next-1])
	}
	return count * float64(d.stride)
}

// viewRecovery simulates one failure alone, under both schemes if servers are shared.
func viewRecovery(ctx context.Context, r *scenarios.RunResult, f sim.FailureFigures) (*recoveryView, error) {
	period := usualPeriod(r)
	if period <= 0 {
		return &recoveryView{Service: f.Service, At: f.At, Missing: []string{"data sets take no time"}}, nil
	}
	schemes := []faults.Scheme{""}
	if r.Config.Placement != nil {
		schemes = []faults.Scheme{faults.Integrated, faults.Isolated}
	}
	view := &recoveryView{Service: f.Service, At: f.At}
	var runs []deliveries
	length, first, last := 10*period, 0.0, math.Inf(1)
	for _, scheme := range schemes {
		delivered, result, err := failAlone(ctx, r, f, scheme)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		// The user's own run succeeded, so a variant of it that does not costs only its curve.
		if err != nil {
			view.Missing = append(view.Missing, err.Error())
			continue
		}
		i := slices.IndexFunc(result.Failures, func(other sim.FailureFigures) bool { return other.Service == f.Service })
		if i < 0 || len(delivered.times) < 2 {
			view.Missing = append(view.Missing, "too few data sets are delivered")
			continue
		}
		alone := result.Failures[i]
		view.Curves = append(view.Curves, recoveryCurve{Scheme: scheme, RecoveryTime: alone.RecoveryTime, Halt: alone.Halt})
		runs = append(runs, delivered)
		length = max(length, disturbance(alone, result))
		first, last = max(first, delivered.times[0]), min(last, delivered.times[len(delivered.times)-1])
	}
	length += leastLatency(r.Simulated)
	// Steps hold whole periods, several if they can, since deliveries come in bursts. One begins at the failure.
	const fewestSteps, mostSteps, several = 25, 100, 8
	periods := 1.4 * length / period
	view.Step = period * math.Ceil(max(periods/mostSteps, min(several, periods/fewestSteps)))
	view.Begin = -view.Step * math.Floor(min(0.2*length, max(0, f.At-first))/view.Step)
	for t := f.At + view.Begin; t+view.Step <= min(f.At+1.2*length, last) && t+view.Step > t; t += view.Step {
		for i, run := range runs {
			view.Curves[i].Throughput = append(view.Curves[i].Throughput, (run.by(t+view.Step)-run.by(t))/view.Step)
		}
	}
	return view, nil
}

// disturbance is how long a failure shows in the output, short of a catching up so slow that it would dwarf the rest.
func disturbance(f sim.FailureFigures, r *sim.Result) float64 {
	recovery := max(recoveredAt(f, r)-f.At, f.Halt)
	if f.CatchUpTime == nil {
		return 2 * recovery
	}
	return recovery + min(*f.CatchUpTime, 12*recovery)
}

// failAlone reruns with only the failures of one instant, and no longer than it takes to see them through.
func failAlone(ctx context.Context, r *scenarios.RunResult, f sim.FailureFigures, scheme faults.Scheme) (deliveries, *sim.Result, error) {
	config := r.Config
	config.Recovery.Scheme = cmp.Or(scheme, config.Recovery.Scheme)
	config.Observer, config.Failures, config.Warmup = nil, nil, nil
	for _, other := range r.Simulated.Failures {
		if other.At == f.At {
			config.Failures = append(config.Failures, faults.Failure{Service: other.Service, At: f.At})
		}
	}
	const ample, mostKept = 100, 1 << 20
	dataSets := r.Simulated.DataSets + r.Simulated.Lost
	if needed := (f.At+ample*(recoveredAt(f, r.Simulated)-f.At))/usualPeriod(r) + 1000; needed < float64(dataSets) {
		dataSets = int(needed)
		config.DataSets, config.Duration = dataSets, 0
	}
	delivered := deliveries{stride: dataSets/mostKept + 1}
	config.OnDelivery = func(dataSet int, at float64) {
		if dataSet%delivered.stride == 0 {
			delivered.times = append(delivered.times, at)
		}
	}
	result, err := sim.Run(ctx, config)
	return delivered, result, err
}

func (v *recoveryView) picture(r *scenarios.RunResult) page.Picture {
	style := units.Style{InSeconds: r.InSeconds}
	c := chart.XY{
		Title: "Throughput through " + failureName(r.Simulated, v.Service, v.At),
		Empty: "There is nothing to draw: the run ends too soon after the failure.",
		X:     chart.Axis{Label: "Time since the failure", Unit: chart.Time(r.InSeconds), Tight: true},
		Y:     throughputAxis(r),
	}
	var recoveries, halts []string
	for _, curve := range v.Curves {
		series := chart.Series{Name: string(curve.Scheme), Style: chart.Steps}
		for i, rate := range curve.Throughput {
			begin := v.Begin + float64(i)*v.Step
			series.Points = append(series.Points, chart.Point{X: begin, Y: rate}, chart.Point{X: begin + v.Step, Y: rate})
		}
		c.Series = append(c.Series, series)
		recovery := "never ends"
		if curve.RecoveryTime != nil {
			recovery = brief(style, *curve.RecoveryTime)
		}
		recoveries = append(recoveries, strings.TrimSpace(recovery+" "+series.Name))
		halts = append(halts, strings.TrimSpace(brief(style, curve.Halt)+" "+series.Name))
	}
	c.Note = fmt.Sprintf("Recovery time: %s. Halt: %s. Means over steps of %s.", strings.Join(recoveries, ", "), strings.Join(halts, ", "), brief(style, v.Step))
	for _, why := range v.Missing {
		c.Note += " A curve is missing: " + why + "."
		c.Empty = "There is nothing to draw: " + why + "."
	}
	c.Outages = []chart.Outage{{}}
	caption := "Throughput through one failure, simulated without the others."
	if len(v.Curves) > 1 {
		caption = "Throughput through one failure under both schemes, simulated without the other failures."
	} else if len(v.Curves) == 1 && v.Curves[0].RecoveryTime != nil {
		c.Outages[0].Until = *v.Curves[0].RecoveryTime
	}
	return page.Picture{Name: "recovery", Figure: c, Caption: caption}
}
