package sim

import "github.com/streamsim/streamsim/model"

// generalRule follows any fixed order. It keeps the recent ends of each operation
// for those that wait for its data or for the room that it makes.
type generalRule struct {
	*order
	steps []step
	posts []post
	rings []ring  // by operation
	ends  []ticks // the entries of all rings
}

// ring locates an operation's recent ends, by data set. Before the first they are
// 0, and the zero ring is never written.
type ring struct{ start, mask int32 }

func (r ring) at(n int64) int64 { return int64(r.start) + n&int64(r.mask) }

// step is an operation's place in a round.
type step struct {
	stage           int64
	end             ticks // of its last run
	own, data, room ring
	more            []neighbour // of a computation with several inputs or outputs
	out, in         *port       // its own where it holds none
	from, to        *post
	op              *operation
	index           int32
	activity        activity
	paced, metered  bool
	intricate       bool // its ports alone do not say when it may begin
	reported        bool // the source, the sink or an observer wants to know
	lastSend        bool // of its server, under inorder
}

type neighbour struct{ data, room ring }

// post is a server as the recurrence sees it.
type post struct {
	usage // since is the end of its last metered operation
	ports [activities]*port
	until [activities]ticks // the last end of each, if they exclude each other
	sent  ticks             // under inorder, the end of the last send
}

// port is a link, a processor, or a whole server that does one thing at a time.
type port struct {
	opens     ticks   // the last end if it is exclusive, or else the last begin, which passes the turn
	exclusive ticks   // all bits set, or none
	rivals    []*step // if some of them fit together, but not all
}

// newGeneralRule gives nil where the event engine takes less memory or time.
func newGeneralRule(o *order) *generalRule {
	rule := &generalRule{order: o, steps: make([]step, len(o.ops)), posts: make([]post, o.Graph.Len())}
	if !rule.allotRings() {
		return nil
	}
	for service, links := range o.linkUsage() {
		if rule.posts[service].usage = links; !rule.openPorts(service) {
			return nil
		}
	}
	for i, op := range o.sequence {
		rule.steps[i] = rule.newStep(op)
	}
	for service := 0; o.inOrder && service < len(rule.posts); service++ {
		last := 0
		for _, op := range o.Graph.Out(service) {
			last = max(last, o.position[op])
		}
		rule.steps[last].lastSend = true
	}
	return rule
}

func (rule *generalRule) allotRings() bool {
	const leastHistory, historyPerOp, mostHistory = 1 << 22, 256, 1 << 26
	rule.rings = make([]ring, len(rule.ops))
	total := int64(1)
	for _, op := range rule.sequence {
		size := ringSize(rule.history[op])
		if !rule.buffersBind() {
			size = min(size, ringSize(rule.count))
		}
		rule.rings[op] = ring{int32(total), int32(size - 1)}
		// A gap keeps long rings from all falling on the same lines of the cache.
		if total += size + min(size/8, 8); total > min(max(leastHistory, historyPerOp*int64(len(rule.ops))), mostHistory) {
			return false
		}
	}
	rule.ends = make([]ticks, total)
	return true
}

// openPorts reports false for a link with too many transfers to try their shares at each begin.
func (rule *generalRule) openPorts(service int) bool {
	const mostRivals = 64
	in, out := rule.newLink(rule.Graph.In(service)), rule.newLink(rule.Graph.Out(service))
	processor := &port{exclusive: -1}
	if !rule.overlap && in.exclusive&out.exclusive != 0 {
		in, out = processor, processor
	}
	rule.posts[service].ports = [...]*port{receiving: in, computing: processor, sending: out}
	return max(len(in.rivals), len(out.rivals)) <= mostRivals
}

func (rule *generalRule) newLink(transfers []int) *port {
	if rule.exclusive(transfers) {
		return &port{exclusive: -1}
	}
	var load int64
	var rivals []*step
	for _, op := range rule.heavy(transfers) {
		load, rivals = min(load+rule.ops[op].share, 2*capacity), append(rivals, &rule.steps[rule.position[op]])
	}
	if load <= capacity {
		rivals = nil
	}
	return &port{rivals: rivals}
}

func (rule *generalRule) newStep(op int) step {
	ends := rule.Graph.Ops()[op]
	s := step{
		stage: rule.stage[op], own: rule.rings[op], op: &rule.ops[op], index: int32(op), activity: sending,
		paced: rule.paced(op), metered: rule.metered(op), intricate: rule.inOrder,
		reported: rule.Observer != nil || ends.From == model.Outside || ends.To == model.Outside,
	}
	var data, room []int
	if ends.From != model.Outside {
		s.from, data = &rule.posts[ends.From], []int{ends.From}
	}
	if !ends.IsTransfer() {
		s.activity, data, room = computing, rule.Graph.In(op), rule.Graph.Out(op)
	} else if ends.To != model.Outside {
		s.to, room = &rule.posts[ends.To], []int{ends.To}
	}
	if !rule.buffersBind() {
		room = nil
	}
	neighbours := make([]neighbour, max(1, len(data), len(room)))
	for i, other := range data {
		neighbours[i].data = rule.rings[other]
	}
	for i, other := range room {
		neighbours[i].room = rule.rings[other]
	}
	s.data, s.room, s.more = neighbours[0].data, neighbours[0].room, neighbours[1:]
	s.out, s.in = rule.portFor(&s, s.from, s.activity), rule.portFor(&s, s.to, receiving)
	return s
}

func (rule *generalRule) portFor(s *step, p *post, a activity) *port {
	if p == nil || s.op.light {
		return &port{}
	}
	s.intricate = s.intricate || p.ports[a].rivals != nil || !rule.overlap && p.ports[receiving] != p.ports[sending]
	return p.ports[a]
}
