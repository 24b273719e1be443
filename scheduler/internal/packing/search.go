package packing

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/streamsim/streamsim/internal/upstream"
	"github.com/streamsim/streamsim/model"
)

// These were tuned on triplets, uniform sizes and generated workflows.
const (
	mostPartners  = 200  // hosts that an overloaded one tries in one move
	leastPartners = 20   // …before it settles for a move that gains
	mostTabu      = 3    // moves for which a service stays where it was put
	weightRise    = 0.03 // the most that a service's weight grows when its host is stuck
	fineShare     = 0.03 // of a mean service: the cost of any overload, which gathers them on few hosts
)

// negligible is a change that rounding alone could make.
const negligible = 1e-13

// search closes one server, lets the others take its services beyond their limits,
// and exchanges services until none is overloaded. Services that stay on
// overloaded hosts gain weight, which drives the overload elsewhere.
type search struct {
	*Problem
	random     *rand.Rand
	single     []group // each service alone
	hosts      []*host
	overloaded []*host // may also hold hosts that no longer are
	hostOf     []int
	freeAt     []int // the move from which each service may move again
	moves      int
	fine       float64
	tally      upstream.Tally
	steps      int // left
}

// improve looks for a placement on fewer servers than start, down to the target,
// within the steps. It returns start if it finds none.
func (p *Problem) improve(ctx context.Context, start model.Placement, target, steps int) model.Placement {
	if len(start) <= target {
		return start
	}
	s := newSearch(p, start, steps)
	var best []int
	for len(s.hosts) > target && s.steps > 0 {
		if s.closeEmptiest(); !s.relieve(ctx) {
			break
		}
		best = append(best[:0], s.hostOf...)
		s.steps -= len(best) / 4
	}
	if best == nil {
		return start
	}
	found := make(model.Placement, len(start))
	for v, id := range best {
		found[id] = append(found[id], v)
	}
	return slices.DeleteFunc(found, func(services []int) bool { return len(services) == 0 })
}

func newSearch(p *Problem, start model.Placement, steps int) *search {
	n := len(p.load)
	// The effort seeds the search, so that a second, longer one takes another path.
	s := &search{
		Problem: p, random: rand.New(rand.NewPCG(1, uint64(steps))), steps: steps,
		single: make([]group, n), hostOf: make([]int, n), freeAt: make([]int, n),
		fine: fineShare * p.capacity * float64(len(start)) / float64(n),
	}
	for id, services := range start {
		for _, v := range services {
			s.single[v], s.hostOf[v] = group{load: p.load[v], total: p.cost[v], core: p.core[v], peak: p.cost[v]}, id
		}
		s.hosts = append(s.hosts, &host{id: id, services: slices.Clone(services)})
		s.update(s.hosts[id])
	}
	return s
}

func (s *search) closeEmptiest() {
	used := func(h *host) float64 {
		return larger(h.whole().load/s.capacity, larger(h.whole().core, h.whole().peak))
	}
	closed := slices.MinFunc(s.hosts, func(a, b *host) int { return cmp.Compare(used(a), used(b)) })
	s.hosts, closed.excess = slices.DeleteFunc(s.hosts, func(h *host) bool { return h == closed }), 0
	for _, v := range byFalling(s.load, closed.services) {
		to, least := s.hosts[0], math.Inf(1)
		for _, h := range s.hosts {
			if excess := s.leastExcess(h.whole(), &s.single[v]); excess < least {
				to, least = h, excess
			}
		}
		s.steps -= 4 * len(s.hosts)
		to.services, s.hostOf[v] = append(to.services, v), to.id
		s.update(to)
	}
}

// relieve reports whether it brought every host within its limits.
func (s *search) relieve(ctx context.Context) bool {
	for len(s.overloaded) > 0 {
		if s.steps <= 0 || ctx.Err() != nil {
			return false
		}
		i := s.random.IntN(len(s.overloaded))
		if h := s.overloaded[i]; h.excess > 0 {
			s.move(h)
		} else {
			h.listed = false
			s.overloaded = slices.Delete(s.overloaded, i, i+1)
		}
	}
	return true
}

// exchange trades the leavers of out for those of in, which come from the partner.
type exchange struct {
	partner *host
	out, in split
	gain    float64
}

// move makes the best exchange that lightens h, even if the whole gets worse.
func (s *search) move(h *host) {
	s.moves++
	best := exchange{gain: math.Inf(-1)}
	first := s.random.IntN(len(s.hosts))
	for k := range min(len(s.hosts), mostPartners) {
		if k >= leastPartners && best.gain > negligible || s.steps <= 0 {
			break
		}
		if partner := s.hosts[(first+k)%len(s.hosts)]; partner != h {
			s.compare(h, partner, &best)
		}
	}
	if best.gain <= negligible {
		for _, v := range h.services {
			s.single[v].weight += weightRise * s.random.Float64()
		}
	}
	if best.partner == nil {
		s.update(h)
		return
	}
	s.trade(h, &best.out, &best.in)
	s.trade(best.partner, &best.in, &best.out)
}

func (s *search) trade(h *host, out, in *split) {
	h.services = append(slices.DeleteFunc(h.services, out.holds), in.leavers()...)
	for _, v := range in.leavers() {
		s.hostOf[v], s.freeAt[v] = h.id, s.moves+1+s.random.IntN(mostTabu)
	}
	s.update(h)
}

func (s *search) isTabu(x *split) bool {
	return x.size > 0 && s.freeAt[x.services[0]] > s.moves || x.size > 1 && s.freeAt[x.services[1]] > s.moves
}

// compare tries every exchange of up to three services between the overloaded host
// a and b. Each test is dearer than the one before, and few get past the first.
func (s *search) compare(a, b *host, best *exchange) {
	before := (1+a.whole().weight)*a.excess + (1+b.whole().weight)*b.excess
	for i := 1; i < len(a.splits); i++ {
		out := &a.splits[i]
		if s.isTabu(out) {
			continue
		}
		for j := 0; j < len(b.splits) && out.size+b.splits[j].size <= 3; j++ {
			in := &b.splits[j]
			s.steps--
			weightB := weightOf(&in.staying, &out.leaving)
			overA, overB := out.staying.load+in.leaving.load-s.capacity, in.staying.load+out.leaving.load-s.capacity
			if before-weightB*overB <= best.gain || overA >= a.excess {
				continue
			}
			s.steps -= 3
			weightA := weightOf(&out.staying, &in.leaving)
			wins := func(excessA, excessB float64) bool {
				return excessA < a.excess-negligible && before-weightA*excessA-weightB*excessB > best.gain
			}
			excessA, excessB := s.leastExcess(&out.staying, &in.leaving), s.leastExcess(&in.staying, &out.leaving)
			if !wins(excessA, excessB) || s.isTabu(in) {
				continue
			}
			if excessA = s.excessAfter(a, out, in); !wins(excessA, excessB) {
				continue
			}
			if excessB = s.excessAfter(b, in, out); wins(excessA, excessB) {
				*best = exchange{b, *out, *in, before - weightA*excessA - weightB*excessB}
			}
		}
	}
}
