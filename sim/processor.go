package sim

// weighServices gives each service its w and its δ. One that computes nothing
// weighs what its checkpoints do, or they would never end.
func (s *sharing) weighServices() {
	n := s.Graph.Len()
	s.weights, s.promises, s.totalWeights = make([]float64, n), make([]float64, n), make([]float64, len(s.servers))
	for service := range n {
		s.weights[service], s.promises[service] = s.analysis.Load(service), s.analysis.RecoveryCost(service)
		if s.ops[service].light && s.checkpointTime() > 0 {
			s.weights[service] = s.checkpointTime() / s.Recovery.CheckpointInterval
		}
		s.totalWeights[s.hosts[service]] += s.weights[service]
	}
}

// divideIsolated gives each service its own share, whatever the others do.
func (s *sharing) divideIsolated(p *pool, now ticks) {
	total := s.totalWeights[p.id/int(activities)]
	for _, m := range p.members {
		if m.flow.rate == 0 {
			m.flow.setRate(m.flow.weight/total, now)
		}
	}
}

// divideIntegrated gives replays what they are promised, and regular work the
// rest by weight. Without regular work, the replays share the rest equally.
func divideIntegrated(p *pool, now ticks) {
	var promised, weight, replays float64
	for _, m := range p.members {
		if m.flow.task.class == replayClass {
			promised += m.flow.promised
			replays++
		} else {
			weight += m.flow.weight
		}
	}
	rest := max(0, 1-promised)
	for _, m := range p.members {
		var rate float64
		switch f := m.flow; {
		case f.task.class != replayClass:
			rate = rest * f.weight / weight
		case weight > 0:
			rate = f.promised / max(1, promised)
		default:
			rate = f.promised/max(1, promised) + rest/replays
		}
		if rate != m.flow.rate {
			m.flow.setRate(rate, now)
		}
	}
}
