package sim

import (
	"fmt"
	"slices"

	"github.com/streamsim/streamsim/faults"
	"github.com/streamsim/streamsim/model"
)

// analyticSlowdowns gives α for each shared server while v recovers.
func (m *impact) analyticSlowdowns(v int) []ServerSlowdown {
	loads, promised := make([]float64, len(m.Placement)), make([]float64, len(m.Placement))
	for service, host := range m.hosts {
		loads[host] += m.analysis.Load(service)
	}
	for _, u := range m.analysis.UpstreamSet(v) {
		host := m.hosts[u]
		promised[host] += m.analysis.RecoveryCost(u)
		if m.analysis.RecoveryCost(u) == 0 && !m.ops[u].light && loads[host] >= 1-model.Tolerance && !m.isolated() && m.warnings == nil {
			m.warnings = []string{fmt.Sprintf(
				"the replay of %s has no recovery cost and its server is full, so a recovery may not end until the input does; "+
					"give it a recovery_cost, or set a recovery deadline", m.Graph.Name(u))}
		}
	}
	servers := make([]ServerSlowdown, len(m.Placement))
	for c := range servers {
		servers[c].Analytic = finite(faults.Slowdown(loads[c], promised[c]))
	}
	return servers
}

// progress gives the data sets that a service has computed, with a part for the one in hand.
func (m *impact) progress(service int) float64 {
	t := m.tasks[service]
	if t.state != running || !t.fluid {
		return float64(t.next)
	}
	return float64(t.next+1) - float64(m.sharing.left(t, m.now))/float64(t.length)
}

// progressNow gives the progress of every service. Failures at one time share the slice.
func (m *impact) progressNow() []float64 {
	if m.snapshot == nil || m.snapshotAt != m.now {
		m.snapshot, m.snapshotAt = make([]float64, m.Graph.Len()), m.now
		for service := range m.snapshot {
			m.snapshot[service] = m.progress(service)
		}
	}
	return m.snapshot
}

// measureSlowdowns compares each server's regular work during a recovery with
// what was due. In less than one input period, no whole data set is due.
func (m *impact) measureSlowdowns(v int, in *incident) {
	periods, before := float64(m.now-in.at)/float64(m.period), in.progress
	if in.progress = nil; periods < 1 {
		return
	}
	for c, services := range m.Placement {
		var due, missed, mostMissed float64
		slowest := -1
		for _, u := range services {
			if u == v {
				continue
			}
			load, dataSets := m.analysis.Load(u), min(periods, float64(m.count)-before[u])
			short := float64(load * (dataSets - (m.progress(u) - before[u])))
			due, missed = due+float64(load*dataSets), missed+short
			if short > mostMissed {
				slowest, mostMissed = u, short
			}
		}
		if !(due > 0) {
			continue
		}
		server := &in.Servers[c]
		server.Measured = new(min(1, max(0, missed/due)))
		if *server.Measured > server.Analytic+1/periods {
			server.Waited = m.Graph.Name(slowest) + " " + m.cause(slowest, v)
		}
	}
}

// cause says why u has fallen behind, judging by its buffers as v's recovery ends.
func (m *impact) cause(u, v int) string {
	t := m.tasks[u]
	byProgress := func(a, b *task) int { return int(a.next - b.next) }
	input, output := slices.MinFunc(t.inputs(), byProgress), slices.MinFunc(t.outputs(), byProgress)
	switch unsent := t.next - output.next; {
	case t.from.recovering:
		return "had failed too"
	case m.isolated() && slices.Contains(m.analysis.UpstreamSet(v), u):
		return "spent its share on replay"
	case t.full > 0 || t.missing == 0 && unsent > 0 && unsent+1 >= m.buffer:
		if output.consumer == nil || output.state == running && output.next-output.consumer.next+1 < m.buffer {
			return "waited for the link of the " + m.Graph.Describe(int(output.index))
		}
		return "waited for room in its buffer to " + m.Graph.Name(int(output.consumer.index))
	case input.next-t.next > 1 || t.missing == 0 && m.buffer == 1:
		return "waited for the processor, which other replays or checkpoints took too"
	case input.state == running && (input.producer == nil || input.producer.next > input.next+1):
		return "waited for the link of the " + m.Graph.Describe(int(input.index))
	case input.producer == nil:
		return "waited for input from outside"
	}
	return "waited for data from " + m.Graph.Name(int(input.producer.index))
}
