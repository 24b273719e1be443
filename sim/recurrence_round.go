package sim

import "github.com/streamsim/streamsim/model"

func (rule *generalRule) round(r *recurrence, round int64) {
	f := &rule.frame
	f.slide(round)
	if f.round, f.position = round, stream(0).at(round); r.timed {
		f.release = r.source.release(round)
	}
	for _, op := range rule.waiters {
		if s, n, active := rule.active(op); active {
			s.planned = r.earliest(&r.source, &r.ops[op], n) - f.release
		}
	}
	for service := 0; r.skewed != nil && service < len(rule.posts); service++ {
		if s, n, active := rule.active(service); active {
			s.length = r.ops[service].length.of(n)
		}
	}
	// While the pipeline fills or drains, many stages are idle. Those about to begin
	// must still clear the ends that they will be asked for as room.
	first, last := round-r.count+1, round
	if r.buffersBind() {
		last += r.buffer
	}
	for i := range rule.stretches {
		switch st := &rule.stretches[i]; {
		case st.lastStage < first || st.firstStage > last:
		case st.firstStage < first || st.lastStage > round:
			f.takeActive(st)
		default:
			f.take(st, 0, len(st.steps))
		}
	}
	r.filled = f.lead < 0
	rule.report(r, round)
}

// active gives an operation's step and its data set in this round, if the run has that one.
func (rule *generalRule) active(op int) (s *step, n int64, active bool) {
	s = rule.stepOf[op]
	n, active = rule.frame.dataSet(s)
	return s, n, active
}

// report tells the source, the sink and the observer what a round has done.
func (rule *generalRule) report(r *recurrence, round int64) {
	for _, op := range rule.entries {
		if s, n, active := rule.active(op); active {
			r.source.take(n, s.end-s.length)
		}
	}
	for _, op := range rule.exits {
		if s, n, active := rule.active(op); active {
			r.sentOut(n, s.end)
		}
	}
	if first := int64(r.Window.First); round < first || !r.watches(max(first, round-r.lastStage)) {
		return
	}
	for _, op := range rule.sequence {
		if s, n, active := rule.active(op); active && r.watches(n) {
			r.show(op, n, s.end-r.ops[op].length.of(n), s.end)
		}
	}
}

func (rule *generalRule) usage() []usage {
	servers := rule.linkUsage()
	for op, ends := range rule.Graph.Ops() {
		s := rule.stepOf[op]
		busy := rule.count * s.length
		if !ends.IsTransfer() {
			busy = rule.workOf[op].total
			servers[op].used[computing] = busy
		}
		if !rule.metered(op) {
			continue
		}
		if ends.From != model.Outside {
			servers[ends.From].busy += busy
			servers[ends.From].blocked += s.waited
		}
		if ends.IsTransfer() && ends.To != model.Outside {
			servers[ends.To].busy += busy
		}
	}
	for service, p := range rule.posts {
		if p.mixer != nil {
			servers[service].busy, servers[service].blocked = p.mixer.busy, p.mixer.blocked
		}
	}
	return servers
}
