package sim

import "github.com/streamsim/streamsim/model"

// generalRule follows any fixed order. It keeps the recent ends of each operation
// for those that wait for its data or for the room that it makes.
type generalRule struct {
	*order
	steps []step
	posts []post
	ends  []ticks // the rings of all operations
}

// ring locates an operation's recent ends, by data set. Before the first they are 0.
type ring struct{ start, mask int32 }

func (r ring) at(n int64) int64 { return int64(r.start) + n&int64(r.mask) }

type step struct {
	stage      int64
	end        ticks // of its last run
	own        ring
	data, room []ring
	from, to   *post
	op         *operation
	index      int32
	activity   activity
	paced      bool
	metered    bool
	lastSend   bool // of its server, under inorder
}

// post is a server as the recurrence sees it.
type post struct {
	ports [activities]port
	sent  ticks // under inorder, the end of the last send
	usage       // since is the end of its last metered operation
}

type port struct {
	until     ticks // the last end
	turn      ticks // the last begin
	exclusive bool
	rivals    []*step // if some of them fit together, but not all
}

// newGeneralRule gives nil where the event engine takes less memory or time.
func newGeneralRule(o *order) *generalRule {
	const leastHistory, historyPerOp, mostHistory = 1 << 22, 256, 1 << 26
	g := o.Graph
	rule := &generalRule{order: o, steps: make([]step, len(o.ops)), posts: make([]post, g.Len())}
	rings, total := make([]ring, len(o.ops)), int64(0)
	for _, op := range o.sequence {
		size := ringSize(o.history[op])
		if !o.buffersBind() {
			size = min(size, ringSize(o.count))
		}
		rings[op] = ring{int32(total), int32(size - 1)}
		// A gap keeps long rings from all falling on the same lines of the cache.
		if total += size + min(size/8, 8); total > min(max(leastHistory, historyPerOp*int64(len(o.ops))), mostHistory) {
			return nil
		}
	}
	rule.ends = make([]ticks, total)
	for i, op := range o.sequence {
		rule.steps[i] = rule.newStep(op, rings)
	}
	for service, links := range o.linkUsage() {
		p := &rule.posts[service]
		p.usage, p.ports[computing].exclusive = links, true
		if !rule.openPort(&p.ports[receiving], g.In(service)) || !rule.openPort(&p.ports[sending], g.Out(service)) {
			return nil
		}
		last := 0
		for _, op := range g.Out(service) {
			last = max(last, o.position[op])
		}
		rule.steps[last].lastSend = o.inOrder
	}
	return rule
}

func (rule *generalRule) newStep(op int, rings []ring) step {
	ends := rule.Graph.Ops()[op]
	s := step{
		stage: rule.stage[op], own: rings[op], op: &rule.ops[op], index: int32(op), activity: sending,
		paced: rule.paced(op), metered: rule.metered(op),
	}
	var data, room []int
	if !ends.IsTransfer() {
		s.activity, s.from, data, room = computing, &rule.posts[op], rule.Graph.In(op), rule.Graph.Out(op)
	} else {
		if ends.From != model.Outside {
			s.from, data = &rule.posts[ends.From], []int{ends.From}
		}
		if ends.To != model.Outside {
			s.to, room = &rule.posts[ends.To], []int{ends.To}
		}
	}
	for _, other := range data {
		s.data = append(s.data, rings[other])
	}
	if rule.buffersBind() {
		for _, other := range room {
			s.room = append(s.room, rings[other])
		}
	}
	return s
}

// openPort reports false for a link with too many transfers to try their shares at each begin.
func (rule *generalRule) openPort(p *port, transfers []int) bool {
	const mostRivals = 64
	if p.exclusive = rule.exclusive(transfers); p.exclusive {
		return true
	}
	var load int64
	for _, op := range rule.heavy(transfers) {
		load = min(load+rule.ops[op].share, 2*capacity)
		p.rivals = append(p.rivals, &rule.steps[rule.position[op]])
	}
	if load <= capacity {
		p.rivals = nil
	}
	return len(p.rivals) <= mostRivals
}

func (rule *generalRule) round(r *recurrence, round int64) {
	for i := range rule.steps {
		s := &rule.steps[i]
		n := round - s.stage
		if uint64(n) >= uint64(r.count) {
			continue
		}
		var data ticks
		for _, needed := range s.data {
			data = max(data, rule.ends[needed.at(n)])
		}
		begin := max(data, s.end)
		for _, needed := range s.room {
			begin = max(begin, rule.ends[needed.at(n-r.buffer)])
		}
		if s.to != nil {
			begin = max(begin, s.to.sent)
		}
		if s.paced {
			begin = max(begin, r.earliest(&r.source, s.op, n))
		}
		length := s.op.length.least
		if s.activity == computing {
			length = s.op.length.of(n)
			s.from.used[computing] += length
		}
		if !s.op.light {
			begin = s.claim(begin, length, r.overlap)
		}
		s.end = begin + length
		rule.ends[s.own.at(n)] = s.end
		if s.metered || r.inOrder {
			s.account(data, begin, r.inOrder)
		}
		if s.from == nil {
			r.source.take(n, begin)
		} else if s.to == nil && s.activity == sending {
			r.sentOut(n, s.end)
		}
		if r.watches(n) {
			r.show(int(s.index), n, begin, s.end)
		}
	}
}

// claim takes the step's ports or processor at the first time, from the given one on, that they allow.
func (s *step) claim(begin, length ticks, overlap bool) ticks {
	var unused port
	out, in := &unused, &unused
	if s.from != nil {
		out, begin = &s.from.ports[s.activity], max(begin, s.from.opens(s.activity, overlap))
	}
	if s.to != nil {
		in, begin = &s.to.ports[receiving], max(begin, s.to.opens(receiving, overlap))
	}
	if out.rivals != nil || in.rivals != nil {
		begin = in.fits(s.op.share, out.fits(s.op.share, begin))
	}
	out.turn, out.until = begin, max(out.until, begin+length)
	in.turn, in.until = begin, max(in.until, begin+length)
	return begin
}

func (p *post) opens(a activity, overlap bool) ticks {
	t := p.ports[a].turn
	if p.ports[a].exclusive {
		t = p.ports[a].until
	}
	if overlap {
		return t
	}
	return max(t, p.ports[(a+1)%activities].until, p.ports[(a+2)%activities].until)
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

// account keeps the servers' time as usage.start and usage.stop would.
func (s *step) account(data, begin ticks, inOrder bool) {
	if s.metered {
		s.from.spend(data, begin, s.end)
		s.to.spend(begin, begin, s.end)
	}
	if p := s.from; inOrder && p != nil && s.activity == sending {
		if p.sent = max(p.sent, s.end); s.lastSend {
			p.spend(data, p.sent, p.sent)
		}
	}
}

func (p *post) spend(data, begin, end ticks) {
	if p != nil {
		p.blocked += max(0, begin-max(p.since, data))
		p.busy += max(0, end-max(p.since, begin))
		p.since = max(p.since, end)
	}
}

func (rule *generalRule) usage() []usage {
	servers := make([]usage, len(rule.posts))
	for i := range servers {
		servers[i] = rule.posts[i].usage
	}
	return servers
}
