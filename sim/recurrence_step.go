package sim

func (rule *generalRule) round(r *recurrence, round int64) {
	steps, ends, count, buffer := rule.steps, rule.ends, r.count, r.buffer
	for i := range steps {
		s := &steps[i]
		n := round - s.stage
		if uint64(n) >= uint64(count) {
			continue
		}
		data, room := ends[s.data.at(n)], ends[s.room.at(n-buffer)]
		for _, other := range s.more {
			data, room = max(data, ends[other.data.at(n)]), max(room, ends[other.room.at(n-buffer)])
		}
		begin := max(data, s.end, s.out.opens, s.in.opens)
		if s.paced {
			begin = max(begin, r.earliest(&r.source, s.op, n))
		}
		r.leastLead, begin = min(r.leastLead, begin-room), max(begin, room)
		length := s.op.length.least
		if s.activity == computing {
			length = s.op.length.of(n)
			s.from.used[computing] += length
		}
		if s.intricate {
			begin = s.claim(r, begin, length)
		}
		end := begin + length
		s.end, ends[s.own.at(n)] = end, end
		s.out.opens, s.in.opens = begin+length&s.out.exclusive, begin+length&s.in.exclusive
		if s.metered {
			s.from.spend(data, begin, end)
			s.to.spend(begin, begin, end)
		}
		if s.lastSend {
			s.from.spend(data, s.from.sent, s.from.sent)
		}
		if s.reported {
			s.report(r, n, begin)
		}
	}
}

// claim gives the first time, from begin on, that the rules of execution and the links' shares allow.
func (s *step) claim(r *recurrence, begin, length ticks) ticks {
	if s.to != nil {
		begin = max(begin, s.to.sent)
	}
	if !s.op.light {
		if !r.overlap {
			begin = max(begin, s.from.othersEnd(s.activity), s.to.othersEnd(receiving))
		}
		begin = s.in.fits(s.op.share, s.out.fits(s.op.share, begin))
		s.from.occupy(s.activity, begin+length)
		s.to.occupy(receiving, begin+length)
	}
	if r.inOrder && s.from != nil && s.activity == sending {
		s.from.sent = max(s.from.sent, begin+length)
	}
	return begin
}

func (p *post) othersEnd(a activity) ticks {
	if p == nil {
		return 0
	}
	return max(p.until[(a+1)%activities], p.until[(a+2)%activities])
}

func (p *post) occupy(a activity, end ticks) {
	if p != nil {
		p.until[a] = max(p.until[a], end)
	}
}

// fits gives the first time from t on at which the share fits. All rivals with an
// earlier turn have begun by t, so the link's load only falls.
func (p *port) fits(share int64, t ticks) ticks {
	for {
		load, firstEnd := share, never
		for _, rival := range p.rivals {
			if rival.end > t {
				load, firstEnd = load+rival.op.share, min(firstEnd, rival.end)
			}
		}
		if load <= capacity {
			return t
		}
		t = firstEnd
	}
}

// spend keeps a server's time as usage.start and usage.stop would.
func (p *post) spend(data, begin, end ticks) {
	if p != nil {
		p.blocked += max(0, begin-max(p.since, data))
		p.busy += max(0, end-max(p.since, begin))
		p.since = max(p.since, end)
	}
}

func (s *step) report(r *recurrence, n int64, begin ticks) {
	if s.from == nil {
		r.source.take(n, begin)
	} else if s.to == nil && s.activity == sending {
		r.sentOut(n, s.end)
	}
	if r.watches(n) {
		r.show(int(s.index), n, begin, s.end)
	}
}

func (rule *generalRule) usage() []usage {
	servers := make([]usage, len(rule.posts))
	for i := range servers {
		servers[i] = rule.posts[i].usage
	}
	return servers
}
