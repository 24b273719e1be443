package sim

import (
	"github.com/streamsim/streamsim/faults"
	"github.com/streamsim/streamsim/model"
)

// flow is a running task whose rate depends on its neighbours: a transfer on
// fairly shared links, or a computation on a shared server.
type flow struct {
	rate  float64 // a share of full speed
	left  float64 // ticks of work at since
	since ticks
	ends  ticks
	task  *task
	pools [2]*pool // the second is unlimited, unless the flow joins two servers
	slots [2]int   // its places among their members

	weight, promised float64 // of a computation: its w, and the δ of a replay
}

func (f *flow) leftAt(now ticks) float64 {
	return max(0, f.left-float64(f.rate*float64(now-f.since)))
}

func (f *flow) setRate(rate float64, now ticks) {
	f.left, f.since, f.rate, f.ends = f.leftAt(now), now, rate, never
	if rate > 0 {
		f.ends = now + ticks(min(f.left/rate+0.5, float64(endOfTime-now)))
	}
}

type member struct {
	flow  *flow
	other *pool
}

// pool is a link or a processor, with the flows that share it.
type pool struct {
	level   float64 // the most that a link gives one flow
	load    float64 // the sum of a link's rates
	dirty   bool
	id      int
	members []member
}

// sharing keeps the rates of all flows. Only a pool that a change touches is divided again.
type sharing struct {
	*setup
	pools     []pool // a server's are at activities × its number
	unlimited pool
	dirty     []*pool
	timers    timers // for each pool, no later than the end of any flow whose rate it set
	finished  []*task

	weights, promises []float64 // by service, on shared servers
	totalWeights      []float64 // by server
}

func newSharing(s *setup) *sharing {
	sh := &sharing{setup: s, pools: make([]pool, int(activities)*len(s.servers)), unlimited: pool{level: 1, dirty: true}}
	for id := range sh.pools {
		sh.pools[id] = pool{level: 1, id: id}
	}
	sh.timers = newTimers(len(sh.pools))
	if s.Placement != nil {
		sh.weighServices()
	}
	return sh
}

func (s *sharing) poolOf(service int, a activity) *pool {
	return &s.pools[int(activities)*s.hosts[service]+int(a)]
}

func (s *sharing) newFlow(t *task) *flow {
	f := &flow{task: t}
	switch o := s.Graph.Ops()[t.index]; {
	case !o.IsTransfer():
		f.pools = [2]*pool{s.poolOf(o.To, computing), &s.unlimited}
		f.weight, f.promised = s.weights[o.To], s.promises[o.To]
	case o.From == model.Outside:
		f.pools = [2]*pool{s.poolOf(o.To, receiving), &s.unlimited}
	case o.To == model.Outside:
		f.pools = [2]*pool{s.poolOf(o.From, sending), &s.unlimited}
	default:
		f.pools = [2]*pool{s.poolOf(o.From, sending), s.poolOf(o.To, receiving)}
	}
	return f
}

func (s *sharing) add(t *task, now ticks) {
	if t.flow == nil {
		t.flow = s.newFlow(t)
	}
	f := t.flow
	f.rate, f.left, f.since, f.ends = 0, float64(t.work), now, never
	for side, p := range f.pools {
		if p != &s.unlimited {
			f.slots[side] = len(p.members)
			p.members = append(p.members, member{f, f.pools[1-side]})
			s.touch(p)
		}
	}
}

func (s *sharing) remove(f *flow) {
	for side, p := range f.pools {
		if p == &s.unlimited {
			continue
		}
		last := p.members[len(p.members)-1]
		p.members[f.slots[side]] = last
		p.members = p.members[:len(p.members)-1]
		if last.flow.pools[0] == p {
			last.flow.slots[0] = f.slots[side]
		} else {
			last.flow.slots[1] = f.slots[side]
		}
		s.touch(p)
	}
}

func (s *sharing) touch(p *pool) {
	if !p.dirty {
		p.dirty = true
		s.dirty = append(s.dirty, p)
	}
}

// settle divides the touched pools again, and gives the next time at which a flow may end.
func (s *sharing) settle(now ticks) ticks {
	// Dividing a link touches its neighbours, until no rate moves. That ends in exact
	// arithmetic; should rounding ever keep it going, the tolerance grows until it stops.
	tolerance, patience := 1e-12, 1000+64*len(s.pools)
	for i := 0; i < len(s.dirty); i++ {
		if (i+1)%patience == 0 {
			tolerance *= 10
		}
		p := s.dirty[i]
		p.dirty = false
		switch {
		case activity(p.id%int(activities)) != computing:
			s.divideLink(p, now, tolerance)
		case s.Recovery.Scheme == faults.Isolated:
			s.divideIsolated(p, now)
		default:
			divideIntegrated(p, now)
		}
		s.timers.set(p.id, p.firstEnd())
	}
	s.dirty = s.dirty[:0]
	return s.timers.first().key
}

func (p *pool) firstEnd() ticks {
	first := never
	for _, m := range p.members {
		first = min(first, m.flow.ends)
	}
	return first
}

// ended removes the flows that end now, and gives their tasks.
func (s *sharing) ended(now ticks) []*task {
	s.finished = s.finished[:0]
	for s.timers.first().key <= now {
		p := &s.pools[s.timers.first().tie]
		for i := len(p.members) - 1; i >= 0; i-- {
			// Flows that would end together but for rounding do end together.
			if f := p.members[i].flow; f.ends-now <= 2+f.task.work>>40 {
				s.remove(f)
				s.finished = append(s.finished, f.task)
			}
		}
		s.timers.set(p.id, p.firstEnd())
	}
	return s.finished
}

// timers is a tournament tree: each pool has one time, which can move either way.
type timers []entry

func newTimers(count int) timers {
	t := make(timers, 2*count)
	for i := range t {
		t[i] = vacant
	}
	return t
}

func (t timers) first() entry { return t[1] }

func (t timers) set(id int, at ticks) {
	winner := entry{at, uint64(id)}
	for node := len(t)/2 + id; node > 0 && t[node] != winner; node /= 2 {
		t[node] = winner
		winner = t[node^t[node^1].before(winner)]
	}
}
