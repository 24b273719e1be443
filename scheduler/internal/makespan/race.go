package makespan

import (
	"sync"
	"sync/atomic"

	"github.com/streamsim/streamsim/model"
)

// race is what the searches share: the best schedules and bounds so far, in ticks.
type race struct {
	shop      *shop
	multiPort bool // transfers may share links, and may gain by it
	progress  func(best, bound float64)

	hint atomic.Pointer[candidate] // the relaxation's last schedule, for the share search to mend

	mutex        sync.Mutex
	best         *schedule // with shares, if the ports allow them
	bestOnePort  *schedule
	onePortBound float64
	sharedBound  float64 // holds for both kinds of port
}

// newRace opens with the schedules and the bound that take no search.
func newRace(g *model.Graph, progress func(best, bound float64)) *race {
	s := newShop(g)
	bound := s.lowerBound()
	r := &race{
		shop: s, multiPort: g.Platform().Ports == model.MultiPort && s.sharesCanGain(),
		progress: progress, onePortBound: bound, sharedBound: bound,
	}
	d := newDispatcher(s)
	d.run()
	first := s.schedule(d.sequence)
	r.offer(first)
	if r.multiPort && !r.solved() {
		r.offerShared(s.sideBySide(first.sequence))
	}
	return r
}

// meets reports whether a bound proves a latency least.
func meets(latency, bound float64) bool { return latency <= bound*(1+model.Tolerance) }

// onePort gives the best one-port schedule and bound.
func (r *race) onePort() (*schedule, float64) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.bestOnePort, r.onePortBound
}

// standing gives the best schedule and bound for the graph's own ports.
func (r *race) standing() (*schedule, float64) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.best, r.bound()
}

func (r *race) bound() float64 {
	if r.multiPort {
		return r.sharedBound
	}
	return r.onePortBound
}

// offer enters a one-port schedule.
func (r *race) offer(plan *schedule) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.bestOnePort == nil || plan.latency < r.bestOnePort.latency {
		r.bestOnePort = plan
		if r.best == nil || plan.latency <= r.best.latency {
			r.best = plan
			r.report()
		}
	}
}

// offerShared enters a multi-port schedule, which must gain more than rounding.
func (r *race) offerShared(plan *schedule) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if !meets(r.best.latency, plan.latency) {
		r.best = plan
		r.report()
	}
}

func (r *race) raiseOnePortBound(bound float64) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if bound > r.onePortBound {
		r.onePortBound = bound
		if !r.multiPort {
			r.report()
		}
	}
}

func (r *race) raiseSharedBound(bound float64) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if bound > r.sharedBound {
		r.sharedBound = bound
		r.report()
	}
}

func (r *race) report() {
	if r.progress != nil {
		r.progress(r.best.latency/r.shop.scale, min(r.bound(), r.best.latency)/r.shop.scale)
	}
}

func (r *race) onePortSolved() bool {
	best, bound := r.onePort()
	return meets(best.latency, bound) || r.solved()
}

func (r *race) solved() bool {
	best, bound := r.standing()
	return meets(best.latency, bound)
}
