package importer

import (
	"cmp"
	"math"
	"slices"

	"github.com/streamsim/streamsim/model"
)

const (
	placeholderRate       = 1000.0 // records a second at each source
	placeholderCost       = 100e-6 // seconds a record
	placeholderRecordSize = 100.0  // bytes
	placeholderInterval   = 30.0   // seconds between checkpoints

	usualSlice       = 0.1 // seconds; Flink's buffer timeout
	checkpointsInRun = 10
)

// deriveStream turns rates into the work and sizes of one slice of the stream. The
// model's selectivities multiply over all ancestors, whereas the rates of merging
// streams add up; so every number is written out.
func (t *topology) deriveStream(given amounts) {
	t.settleOpenEdges()
	t.settleGroupings()
	if t.checkpointInterval.value == 0 {
		t.checkpointInterval = setting{placeholderInterval, true}
	}
	perDataSet := t.states(work, inputSize, outputSize)
	t.slice = cmp.Or(given.slice, t.chooseSlice(perDataSet))
	t.period.value = t.slice
	f := flow{topology: t, scale: 1, sent: map[*service]float64{}}
	f.rateSources(given.rate)
	for _, s := range t.order {
		f.derive(s)
	}
	if perDataSet {
		t.warn("the table's work and sizes count for one data set, which is %s of the stream (%s records in); cost and record_size count for one record",
			timeText(t.slice), countText(t.recordsASlice))
	}
	if g := t.graph(); g != nil {
		t.fitPeriod(g, given)
	}
	t.duration = rounded(checkpointsInRun * max(t.checkpointInterval.value, t.period.value))
}

func (t *topology) settleGroupings() {
	for _, s := range t.services {
		s.orGuess(parallelism, 1)
	}
	var unequal []string
	for _, e := range t.edges {
		if e.grouping == model.Forward && e.from.instances() != e.to.instances() {
			e.grouping, unequal = model.Shuffle, append(unequal, e.String())
		}
		e.grouping = cmp.Or(e.grouping, model.Shuffle)
	}
	t.warnOf(unequal, "forward needs the same parallelism at both ends, so these edges shuffle: %s")
}

// chooseSlice takes a small part of the checkpoint interval, and a larger one for a
// job with so many instances that its run would be slow. Numbers that a table gives
// for each data set must not change their meaning with the size of the job.
func (t *topology) chooseSlice(fixed bool) float64 {
	interval := t.checkpointInterval.value
	slice := min(usualSlice, powerOfTenBelow(interval/10))
	if fixed {
		return usualSlice
	}
	operations := 0.0
	for _, s := range t.services {
		operations += s.instances()
	}
	for _, e := range t.edges {
		if e.grouping == model.Forward || e.grouping == model.Global {
			operations += e.from.instances()
		} else {
			operations += e.from.instances() * e.to.instances()
		}
	}
	for slice > 0 && operations*checkpointsInRun*interval/slice > operationBudget && 30*slice <= interval {
		slice = rounded(10 * slice)
	}
	return slice
}

// fitPeriod slows a placeholder rate down to one that the job can take, and warns if a real one is too fast.
func (t *topology) fitPeriod(g *model.Graph, given amounts) {
	bound, bottleneck := g.PeriodBound()
	guessed := t.names(func(s *service) bool { return s.guessed[recordRate] })
	nothingKnown := !slices.ContainsFunc(t.services, func(s *service) bool {
		return s.measured.busy != nil || len(s.in) == 0 && !s.unfed && !s.guessed[recordRate]
	})
	switch load := bound / t.slice; {
	case load > 0.9 && nothingKnown && guessed != nil && given.slice == 0:
		t.period.value = 10 * powerOfTenBelow(bound/0.9)
		if t.checkpointInterval.guessed {
			t.checkpointInterval.value = rounded(placeholderInterval / usualSlice * t.period.value)
		}
	case load > 1:
		t.warn("%s needs %s%% of a server's time or link at this rate, so the job cannot keep up", g.Name(bottleneck), countText(100*load))
	}
	t.period.guessed = guessed != nil
	t.warnOf(guessed, "placeholder rate (%s records a second each; state it with --rate) for %s", countText(placeholderRate*t.slice/t.period.value))
}

// flow follows records from the sources down.
type flow struct {
	*topology
	scale float64              // the stated rate over the measured one
	sent  map[*service]float64 // records a second
}

// rateSources gives each source its rate. A stated total keeps the sources' proportions.
func (f *flow) rateSources(stated float64) {
	f.warnOf(f.names(func(s *service) bool {
		return s.has(recordRate) && (len(s.in) > 0 || s.measured.recordsIn != nil) || s.has(selectivity) && s.measured.recordsOut != nil
	}), "rates are measured, or follow from the inputs, so the table's rate or selectivity is ignored for %s")
	f.warnOf(f.names(func(s *service) bool { return s.has(inputSize) && len(s.in) > 0 }), "only entries receive from outside, so input_size is ignored for %s")
	total := 0.0
	var sources []*service
	for _, s := range f.services {
		if len(s.in) > 0 {
			continue
		}
		s.numbers[recordRate] = cmp.Or(s.measured.recordsIn, s.numbers[recordRate])
		if s.unfed && !s.has(recordRate) {
			s.numbers[recordRate] = new(0.0)
		}
		total, sources = total+s.orGuess(recordRate, placeholderRate), append(sources, s)
	}
	if stated == 0 {
		f.recordsASlice = total * f.slice
		return
	}
	if total == 0 {
		f.fail(0, "the job has read no records, so it cannot be scaled to a rate")
		return
	}
	f.scale, f.recordsASlice = stated/total, stated*f.slice
	var guessed []string
	for _, s := range sources {
		if s.guessed[recordRate] {
			guessed = append(guessed, s.name)
		}
		// A vertex that is a whole job counts no records; its busy time is at the stated rate.
		if len(sources) == 1 && s.guessed[recordRate] && s.measured.busy != nil {
			f.scale, s.numbers[recordRate] = 1, &stated
		}
		s.guessed[recordRate] = false
	}
	if len(guessed) > 0 && len(sources) > 1 {
		f.warnOf(guessed, `the part of the rate that each source takes is a placeholder (a table's column "rate" states it) for %s`)
	}
}

// derive replaces a service's figures for each record by those for each data set.
func (f *flow) derive(s *service) {
	received := f.received(s)
	if s.measured.recordsOut != nil {
		f.sent[s] = *s.measured.recordsOut
	} else if f.sent[s] = received * valueOr(s.numbers[selectivity], 1); len(s.out) > 0 {
		s.orGuess(selectivity, 1)
	}
	inSlice := func(perSecond float64) *float64 { return new(rounded(perSecond * f.scale * f.slice)) }
	s.remark = countText(*inSlice(received)) + " records"
	switch {
	case s.has(work):
	case s.has(cost):
		s.numbers[work] = inSlice(*s.numbers[cost] * received)
	case s.measured.busy != nil:
		s.numbers[work] = inSlice(*s.measured.busy)
	default:
		s.orGuess(work, math.Min(*inSlice(placeholderCost * received), rounded(s.instances()*f.slice/4)))
	}
	bytesOf := func(records float64) *float64 {
		if !s.has(recordSize) && s.measured.recordSize != nil {
			return inSlice(records * *s.measured.recordSize)
		}
		return inSlice(records * s.orGuess(recordSize, placeholderRecordSize))
	}
	sizeStated := s.has(recordSize)
	for _, e := range s.out {
		switch {
		case s.has(outputSize):
			e.size, e.guessed = s.numbers[outputSize], false
		case e.traffic != nil && !sizeStated:
			e.size = inSlice(*e.traffic)
		default:
			e.size, e.traffic = bytesOf(f.sent[s]*float64(e.streams)), nil
			e.guessed = s.guessed[recordSize] || s.guessed[selectivity]
		}
	}
	if len(s.in) > 0 {
		s.numbers[inputSize] = nil
	} else if !s.has(inputSize) {
		s.orGuess(inputSize, *bytesOf(received))
	}
	if len(s.out) > 0 {
		s.numbers[outputSize] = nil
	} else if !s.has(outputSize) {
		s.numbers[outputSize] = bytesOf(f.sent[s])
		s.guessed[outputSize] = !sizeStated
		s.guessed[selectivity] = sizeStated && !s.has(selectivity)
	}
	s.numbers[cost], s.numbers[selectivity], s.numbers[recordSize], s.numbers[recordRate] = nil, nil, nil, nil
}

// received gives the records a second that all instances of a service handle together.
func (f *flow) received(s *service) float64 {
	if len(s.in) == 0 {
		return *s.numbers[recordRate]
	}
	total := 0.0
	for _, e := range s.in {
		copies := float64(e.streams)
		if e.grouping == model.Broadcast {
			copies *= s.instances()
		}
		total += copies * f.sent[e.from]
	}
	return valueOr(s.measured.recordsIn, total)
}
