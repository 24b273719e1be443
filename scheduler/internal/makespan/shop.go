package makespan

import (
	"math"
	"slices"

	"github.com/streamsim/streamsim/internal/fraction"
	"github.com/streamsim/streamsim/model"
)

// mostTicks keeps sums of whole lengths exact, both as floats and in the exact search.
const mostTicks = 1 << 42

// shop is a graph seen as a scheduling problem, forwards or backwards in time.
// It never changes once it is built.
type shop struct {
	graph    *model.Graph
	services int
	tasks    []task  // one for each operation
	scale    float64 // ticks in a unit of time
	whole    bool    // every length is a whole number of ticks
	backward bool
	mirror   *shop     // the same problem with time reversed
	tail     []float64 // for each service, a lower bound from its computation's begin to the end
}

type task struct {
	from, to int32 // services, or model.Outside
	length   float64
}

func newShop(g *model.Graph) *shop {
	ops := g.Ops()
	both := new([2]shop)
	s, mirror := &both[0], &both[1]
	*s = shop{graph: g, services: g.Len(), tasks: make([]task, len(ops)), mirror: mirror}
	s.scale, s.whole = commonDenominator(ops)
	*mirror = *s
	mirror.tasks, mirror.backward, mirror.mirror = make([]task, len(ops)), true, s
	for op, o := range ops {
		length := o.Time
		if s.whole {
			length = math.Round(length * s.scale)
		}
		s.tasks[op] = task{int32(o.From), int32(o.To), length}
		mirror.tasks[op] = task{int32(o.To), int32(o.From), length}
	}
	s.findTails()
	mirror.findTails()
	return s
}

// commonDenominator gives the factor that makes all lengths whole, or 1 and
// false if there is no small one.
func commonDenominator(ops []model.Op) (float64, bool) {
	scale, total := int64(1), 0.0
	for _, o := range ops {
		f, short := fraction.Short(o.Time)
		if !short {
			return 1, false
		}
		a, b := scale, f.Den
		for b != 0 {
			a, b = b, a%b
		}
		total += o.Time
		if float64(scale/a)*float64(f.Den)*max(total, 1) > mostTicks {
			return 1, false
		}
		scale = scale / a * f.Den
	}
	return float64(scale), true
}

func (s *shop) in(service int32) []int {
	if s.backward {
		return s.graph.Out(int(service))
	}
	return s.graph.In(int(service))
}

func (s *shop) out(service int32) []int { return s.mirror.in(service) }

// Service v has the ports 2v, which receives, and 2v+1, which sends. The outside's
// ports are negative, and are always free.
func (t task) inPort() int32  { return 2 * t.to }
func (t task) outPort() int32 { return 2*t.from + 1 }

// holdsPorts reports whether the task is a transfer that takes time.
func (t task) holdsPorts() bool { return t.from != t.to && t.length > 0 }

// through lists the transfers of a port, those of length zero included.
func (s *shop) through(port int32) []int {
	if port%2 == 0 {
		return s.in(port / 2)
	}
	return s.out(port / 2)
}

// after is a lower bound on the time from the end of a transfer to the end of all.
func (s *shop) after(op int) float64 {
	if to := s.tasks[op].to; to != model.Outside {
		return s.tail[to]
	}
	return 0
}

// before is a lower bound on the begin of a transfer.
func (s *shop) before(op int) float64 { return s.mirror.after(op) }

// schedule is a forward schedule in ticks. It never changes once it is made.
type schedule struct {
	sequence []int32 // operations, in an order that respects the flow of data and each port's turns
	slots    []model.Slot
	latency  float64
}

// schedule runs each operation of a sequence as early as one-port links allow.
// The sequence is in the shop's direction of time, and is copied.
func (s *shop) schedule(sequence []int32) *schedule {
	sequence = slices.Clone(sequence)
	if s.backward {
		slices.Reverse(sequence)
		s = s.mirror
	}
	made := &schedule{sequence: sequence, slots: make([]model.Slot, len(s.tasks))}
	clocks := make([]struct{ inFree, received, outFree float64 }, s.services)
	for _, op := range sequence {
		t, begin := s.tasks[op], 0.0
		switch {
		case t.from == t.to:
			begin = clocks[op].received
		case t.from != model.Outside:
			begin = made.slots[t.from].End
		}
		if t.holdsPorts() {
			if t.from != model.Outside {
				begin = max(begin, clocks[t.from].outFree)
			}
			if t.to != model.Outside {
				begin = max(begin, clocks[t.to].inFree)
				clocks[t.to].inFree = begin + t.length
			}
			if t.from != model.Outside {
				clocks[t.from].outFree = begin + t.length
			}
		}
		end := begin + t.length
		if t.to != model.Outside {
			clocks[t.to].received = max(clocks[t.to].received, end)
		}
		made.slots[op], made.latency = model.Slot{Begin: begin, End: end}, max(made.latency, end)
	}
	return made
}

// criticalPath gives a chain of operations, from time 0 to the end, in which
// each waits for the data or the port of the one before it.
func (s *shop) criticalPath(plan *schedule) []int {
	// Ports remember their last transfer, and services the last of their data.
	cause := make([]int32, len(s.tasks)+3*s.services)
	for i := range cause {
		cause[i] = -1
	}
	lastOnPort, lastData := cause[len(s.tasks):], cause[len(s.tasks)+2*s.services:]
	endOf := func(op int32) float64 {
		if op < 0 {
			return -1
		}
		return plan.slots[op].End
	}
	last := int32(-1)
	for _, op := range plan.sequence {
		t := s.tasks[op]
		cause[op] = t.from
		if t.from == t.to {
			cause[op] = lastData[op]
		} else if t.to != model.Outside && endOf(op) >= endOf(lastData[t.to]) {
			lastData[t.to] = op
		}
		for _, port := range [2]int32{t.outPort(), t.inPort()} {
			if port < 0 || !t.holdsPorts() {
				continue
			}
			if other := lastOnPort[port]; endOf(other) > endOf(cause[op]) && endOf(other) <= plan.slots[op].Begin {
				cause[op] = other
			}
			lastOnPort[port] = op
		}
		if endOf(op) >= endOf(last) {
			last = op
		}
	}
	var path []int
	for op := last; op >= 0; op = cause[op] {
		path = append(path, int(op))
	}
	slices.Reverse(path)
	return path
}
