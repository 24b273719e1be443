package plots

import (
	"encoding/csv"
	"io"
	"math"
	"strconv"

	"github.com/streamsim/streamsim/internal/units"
	"github.com/streamsim/streamsim/plots/internal/chart"
	"github.com/streamsim/streamsim/plots/internal/page"
	"github.com/streamsim/streamsim/scenarios"
	"github.com/streamsim/streamsim/sim"
)

// step is a stretch of a run's timeline.
type step struct {
	begin, end float64
	deliveries int
	maxLatency float64
}

func (s step) throughput() float64 { return float64(s.deliveries) / (s.end - s.begin) }

// steps joins every so many steps of a run's timeline into one.
func steps(r *sim.Result, joined int) []step {
	t := r.Timeline
	if !(t.Step > 0) {
		return nil
	}
	var list []step
	for i := range min(len(t.Deliveries), len(t.MaxLatency)) {
		if i%joined == 0 {
			list = append(list, step{begin: float64(i) * t.Step})
		}
		s := &list[len(list)-1]
		s.end, s.deliveries, s.maxLatency = float64(i+1)*t.Step, s.deliveries+t.Deliveries[i], max(s.maxLatency, t.MaxLatency[i])
	}
	return list
}

// smoothing says how many steps to join, so that each holds several data sets and,
// as nearly as can be, a whole number of them. Otherwise a steady stream looks ragged.
func smoothing(t sim.Timeline, period float64) int {
	const enoughDataSets, fewestSteps, mostSteps = 20, 40, 250
	perStep, count := t.Step/period, len(t.Deliveries)
	least := count/mostSteps + 1
	for float64(least)*perStep < enoughDataSets && count/least > fewestSteps {
		least++
	}
	raggedness := func(joined int) float64 {
		held := float64(joined) * perStep
		return math.Abs(held-math.Round(held)) / held
	}
	best := least
	for joined := least + 1; joined < 2*least; joined++ {
		if raggedness(joined) < raggedness(best)-1e-4 {
			best = joined
		}
	}
	return best
}

func overTime(r *scenarios.RunResult, title string, y chart.Axis) chart.XY {
	c := chart.XY{Title: title, Empty: nothingDelivered, X: timeAxis(r.Header, "Time"), Y: y}
	c.X.Tight, c.X.Zero, c.Y.Zero = true, true, true
	for _, f := range r.Simulated.Failures {
		c.Outages = append(c.Outages, chart.Outage{At: f.At, Until: recoveredAt(f, r.Simulated)})
	}
	return c
}

func throughputPicture(r *scenarios.RunResult) page.Picture {
	c := overTime(r, "Throughput over time", throughputAxis(r))
	list := steps(r.Simulated, smoothing(r.Simulated.Timeline, usualPeriod(r)))
	// The run ends within the last step, which would look like a fall in throughput.
	if last := len(list) - 1; last > 0 && list[last].end > r.Simulated.Makespan {
		list = list[:last]
	}
	if len(list) > 0 && r.Simulated.DataSets > 0 {
		series := chart.Series{Name: "simulated", Style: chart.Steps}
		for _, s := range list {
			series.Points = append(series.Points, chart.Point{X: s.begin, Y: s.throughput()}, chart.Point{X: s.end, Y: s.throughput()})
		}
		c.Series = []chart.Series{series}
		c.Note = "Means over steps of " + brief(units.Style{InSeconds: r.InSeconds}, list[0].end) + "."
	} else if r.Simulated.DataSets > 0 {
		c.Empty = "There is nothing to draw: the run takes no time."
	}
	c.Level = &chart.Rule{Name: "analytic", Value: 1 / r.Analytic.Period}
	return page.Picture{Name: "throughput", Figure: c, Caption: "Deliveries over the whole run, beside the rate that analysis expects."}
}

func latencyOverTimePicture(r *scenarios.RunResult) page.Picture {
	c := overTime(r, "Latency over time", timeAxis(r.Header, "Greatest latency"))
	series := chart.Series{Name: "simulated", Style: chart.Curve}
	// A halt has no latency to show, so the line breaks there.
	longestJoined, last := max(r.Simulated.Timeline.Step/2, 5*usualPeriod(r)), 0.0
	for _, s := range steps(r.Simulated, 1) {
		if s.deliveries > 0 {
			series.Points = append(series.Points, chart.Point{X: s.begin, Y: s.maxLatency, Apart: s.begin-last > longestJoined}, chart.Point{X: s.end, Y: s.maxLatency})
			last = s.end
		}
	}
	c.Series = []chart.Series{series}
	if r.Analytic.Latency != nil {
		c.Level = &chart.Rule{Name: "analytic", Value: *r.Analytic.Latency}
	}
	return page.Picture{Name: "latency-over-time", Figure: c, Caption: "The greatest latency in each step of the run. One that keeps rising means a growing backlog."}
}

func timelineCSV(w io.Writer, r *sim.Result) error {
	list := steps(r, 1)
	failures := make([]int, len(list))
	for _, f := range r.Failures {
		if i := f.At / r.Timeline.Step; i >= 0 && i < float64(len(list)) {
			failures[int(i)]++
		}
	}
	rows := [][]string{{"begin", "end", "deliveries", "throughput", "max_latency", "failures"}}
	for i, s := range list {
		latency := ""
		if s.deliveries > 0 {
			latency = units.Raw(s.maxLatency)
		}
		rows = append(rows, []string{units.Raw(s.begin), units.Raw(s.end), strconv.Itoa(s.deliveries), units.Raw(s.throughput()), latency, strconv.Itoa(failures[i])})
	}
	return csv.NewWriter(w).WriteAll(rows)
}
