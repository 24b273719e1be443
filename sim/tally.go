package sim

import (
	"cmp"
	"math"

	"gonum.org/v1/gonum/stat"
)

// batches is the number of equal parts of the measured run that are compared to see whether it has settled.
const batches = 16

// tally turns deliveries into figures, in memory that does not grow with their number.
type tally struct {
	*setup
	delivered   int64
	first, last ticks
	base        int64   // the delivery from which the period is measured
	marks       []ticks // the times of that one, and of the last of each batch
	nextMark    int64
	latencies   latencies
	timeline    timeline
}

func newTally(s *setup) *tally {
	base := max(0, s.warmup-1)
	return &tally{
		setup: s, base: base, nextMark: base,
		timeline: timeline{step: cmp.Or(s.usualGap, s.clock.up(1))},
	}
}

func (t *tally) add(at, arrival ticks) {
	for t.delivered == t.nextMark && len(t.marks) <= batches {
		t.marks = append(t.marks, at)
		t.nextMark = t.markAt(len(t.marks))
	}
	if t.delivered == 0 {
		t.first = at
	}
	if t.delivered >= t.warmup {
		t.latencies.add(at - arrival)
	}
	t.timeline.add(at, at-arrival)
	t.delivered, t.last = t.delivered+1, at
}

func (t *tally) markAt(batch int) int64 { return t.base + (t.count-1-t.base)*int64(batch)/batches }

// meanGap gives the mean time between deliveries after the warm-up, if there are two.
func (t *tally) meanGap() (float64, bool) {
	gaps := t.delivered - 1 - t.base
	if gaps < 1 {
		return 0, false
	}
	return t.clock.mean(t.last-t.marks[0], gaps), true
}

// settled reports whether the period of the first half of the measured run agrees
// with that of the second, and is known well enough in spite of noise.
func (t *tally) settled() bool {
	const drift, chance, uncertainty, draining = 0.01, 4, 0.05, 0.005
	if t.delivered < t.count || t.count-1-t.base < batches {
		return false
	}
	// A source that always has data must have filled the pipeline well before the end.
	if t.period == 0 && t.latencies.most > t.last/2 {
		return false
	}
	// Output that outruns a regular source is a backlog draining.
	if gap, _ := t.meanGap(); t.Arrivals == Regular && gap < t.InputPeriod*(1-draining) {
		return false
	}
	var periods [batches]float64
	for i := range periods {
		periods[i] = float64(t.marks[i+1]-t.marks[i]) / float64(t.markAt(i+1)-t.markAt(i))
	}
	early, earlyVariance := stat.MeanVariance(periods[:batches/2], nil)
	late, lateVariance := stat.MeanVariance(periods[batches/2:], nil)
	mean, deviation := (early+late)/2, math.Sqrt((earlyVariance+lateVariance)/(batches/2))
	return math.Abs(early-late) <= max(drift*mean, chance*deviation) && deviation/2 <= uncertainty*mean
}

// result gives the figures that deliveries alone decide.
func (t *tally) result(engine Engine) *Result {
	r := &Result{
		Engine: engine, Policy: t.Policy,
		DataSets: int(t.delivered), Lost: int(t.count - t.delivered), Warmup: int(t.warmup),
		Makespan: t.clock.time(t.last), Settled: t.settled(),
		Latency: t.latencies.summary(t.clock), Timeline: t.timeline.summary(t.clock),
		Failures: []FailureFigures{}, Backups: []BackupUse{}, Stall: []string{}, Warnings: []string{},
	}
	if period, exists := t.meanGap(); exists {
		if r.Period = &period; 1/period <= math.MaxFloat64 {
			r.Throughput = new(1 / period)
		}
	}
	return r
}

// timeline counts deliveries in steps of time, which double when there are too many.
type timeline struct {
	step      ticks
	end       ticks // of the last step
	counts    []int
	latencies []ticks
}

func (t *timeline) add(at, latency ticks) {
	const mostSteps = 1000
	for at >= t.end {
		if len(t.counts) == mostSteps {
			for i := range mostSteps / 2 {
				t.counts[i], t.latencies[i] = t.counts[2*i]+t.counts[2*i+1], max(t.latencies[2*i], t.latencies[2*i+1])
			}
			t.step, t.counts, t.latencies = 2*t.step, t.counts[:mostSteps/2], t.latencies[:mostSteps/2]
		}
		t.end, t.counts, t.latencies = t.end+t.step, append(t.counts, 0), append(t.latencies, 0)
	}
	last := len(t.counts) - 1
	t.counts[last]++
	t.latencies[last] = max(t.latencies[last], latency)
}

func (t *timeline) summary(c clock) Timeline {
	out := Timeline{Step: c.time(t.step), Deliveries: append([]int{}, t.counts...), MaxLatency: make([]float64, len(t.latencies))}
	for i, latency := range t.latencies {
		out.MaxLatency[i] = c.time(latency)
	}
	return out
}
