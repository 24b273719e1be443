package sim

import "slices"

// processor is that of a shared server.
type processor struct {
	jobs        []job
	totalWeight float64 // of its services, running or not
	touched     bool
	id          int32
}

// job is a running computation, replay or checkpoint.
type job struct {
	task     *task
	replay   bool
	weight   float64 // its service's w
	promised float64 // and δ

	rate  float64 // a share of full speed
	left  float64 // ticks of work, at since
	since ticks
	ends  ticks
}

func (j *job) leftAt(now ticks) float64 {
	return max(0, j.left-float64(j.rate*float64(now-j.since)))
}

// weight gives a service's w. One that computes nothing weighs what its checkpoints do, or they would never end.
func (s *setup) weight(service int) float64 {
	if s.ops[service].light && s.checkpointTime() > 0 {
		return s.checkpointTime() / s.Recovery.CheckpointInterval
	}
	return s.analysis.Load(service)
}

func (s *sharing) processorOf(t *task) *processor { return &s.processors[s.hosts[t.index]] }

func (p *processor) find(t *task) int {
	return slices.IndexFunc(p.jobs, func(j job) bool { return j.task == t })
}

func (s *sharing) touchProcessor(p *processor) {
	if !p.touched {
		p.touched = true
		s.touchedProcessors = append(s.touchedProcessors, p)
	}
}

func (s *sharing) addJob(t *task, now ticks) {
	p, service := s.processorOf(t), int(t.index)
	p.jobs = append(p.jobs, job{
		task: t, replay: t.class == replayClass, weight: s.weight(service), promised: s.analysis.RecoveryCost(service),
		left: float64(t.length), since: now, ends: never,
	})
	s.touchProcessor(p)
}

func (s *sharing) removeJob(t *task) {
	p := s.processorOf(t)
	p.removeAt(p.find(t))
	s.touchProcessor(p)
}

func (p *processor) removeAt(i int) {
	last := len(p.jobs) - 1
	p.jobs[i], p.jobs = p.jobs[last], p.jobs[:last]
}

func (s *sharing) endJobs(p *processor, now ticks) {
	for i := len(p.jobs) - 1; i >= 0; i-- {
		if j := &p.jobs[i]; j.ends-now <= dust(j.task.length) {
			s.finished = append(s.finished, j.task)
			p.removeAt(i)
		}
	}
	s.touchProcessor(p)
}

// divideProcessor sets the rates of a server's jobs. Under the isolated scheme each
// has its service's own share. Under the integrated one, replays get what they are
// promised and regular work shares the rest by weight; without any, the replays share it equally.
func (s *sharing) divideProcessor(p *processor, now ticks) {
	var promised, weight, replays float64
	for i := range p.jobs {
		if j := &p.jobs[i]; j.replay {
			promised += j.promised
			replays++
		} else {
			weight += j.weight
		}
	}
	rest, first, isolated := max(0, 1-promised), never, s.isolated()
	for i := range p.jobs {
		j := &p.jobs[i]
		var rate float64
		switch {
		case isolated:
			rate = j.weight / p.totalWeight
		case !j.replay:
			rate = rest * (j.weight / weight)
		case weight > 0:
			rate = j.promised / max(1, promised)
		default:
			rate = j.promised/max(1, promised) + rest/replays
		}
		if rate != j.rate {
			j.left, j.since, j.rate = j.leftAt(now), now, rate
			j.ends = after(now, j.left, rate)
		}
		first = min(first, j.ends)
	}
	p.touched = false
	s.timers.set(p.id, first)
}
