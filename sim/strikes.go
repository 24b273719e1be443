package sim

import (
	"cmp"
	"container/heap"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/streamsim/streamsim/faults"
	"github.com/streamsim/streamsim/model"
)

// strike is one moment at which services fail.
type strike struct {
	at       float64
	services []int
	failure  int // index of the [faults.Failure] behind it
}

// strikeProcess draws the strikes of a list of failures in order of time, and equal
// times in the list's order. It draws each as it is asked for, so a random stream
// needs no end. Every failure has random numbers of its own.
type strikeProcess struct {
	services  int
	placement model.Placement
	hosts     []int
	pending   pendingStrikes
}

type pendingStrike struct {
	faults.Failure // At is its next time
	index          int
	random         *rand.Rand
	named          []int
}

// newStrikeProcess checks the failures against the graph. A nil placement means one service to a server.
func newStrikeProcess(g *model.Graph, placement model.Placement, failures []faults.Failure, seed uint64) (*strikeProcess, error) {
	p := &strikeProcess{services: g.Len(), placement: placement}
	var err error
	if placement != nil {
		if p.hosts, err = placement.Hosts(g); err != nil {
			return nil, err
		}
	}
	found := map[string][]int{"": nil}
	for i, f := range failures {
		if !(f.At >= 0 && f.MTBF >= 0) || math.IsInf(f.At, 1) || math.IsInf(f.MTBF, 1) {
			return nil, fmt.Errorf("failure %d has the time %g and the mtbf %g; both must be finite and at least 0", i+1, f.At, f.MTBF)
		}
		if _, known := found[f.Service]; !known {
			if found[f.Service], err = g.Find(f.Service); err != nil {
				return nil, fmt.Errorf("failure %d: %w", i+1, err)
			}
		}
		next := &pendingStrike{Failure: f, index: i, random: rand.New(rand.NewPCG(seed, uint64(i))), named: found[f.Service]}
		if f.MTBF > 0 {
			next.At = next.gap()
		}
		heap.Push(&p.pending, next)
	}
	return p, nil
}

func (s *pendingStrike) gap() float64 { return float64(s.MTBF * s.random.ExpFloat64()) }

// next gives the next strike, or false after the last. Callers must not modify its services.
func (p *strikeProcess) next() (strike, bool) {
	if len(p.pending) == 0 {
		return strike{}, false
	}
	first := p.pending[0]
	s := strike{at: first.At, services: first.named, failure: first.index}
	if first.Service == "" {
		s.services = []int{first.random.IntN(p.services)}
	}
	if first.Server && p.placement != nil {
		s.services = p.onServersOf(s.services)
	}
	if first.MTBF > 0 {
		first.At += first.gap()
		heap.Fix(&p.pending, 0)
	} else {
		heap.Pop(&p.pending)
	}
	return s, true
}

func (p *strikeProcess) onServersOf(services []int) []int {
	var all []int
	seen := map[int]bool{}
	for _, s := range services {
		if server := p.hosts[s]; !seen[server] {
			seen[server] = true
			all = append(all, p.placement[server]...)
		}
	}
	return all
}

// pendingStrikes is a [heap.Interface].
type pendingStrikes []*pendingStrike

func (h pendingStrikes) Len() int      { return len(h) }
func (h pendingStrikes) Swap(i, j int) { h[i], h[j] = h[j], h[i] }
func (h *pendingStrikes) Push(x any)   { *h = append(*h, x.(*pendingStrike)) }

func (h pendingStrikes) Less(i, j int) bool {
	return cmp.Or(cmp.Compare(h[i].At, h[j].At), cmp.Compare(h[i].index, h[j].index)) < 0
}

func (h *pendingStrikes) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
