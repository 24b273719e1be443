package cyclic

import (
	"math"

	"github.com/streamsim/streamsim/model"
)

const (
	// Precision is the relative difference below which two figures count as equal.
	Precision = 1e-10
	// rounding is the part of a period that arithmetic may lose.
	rounding = 1e-12
)

// The two ends of an operation. A computation counts as its server's sending end.
const (
	sender = iota
	receiver
)

const none = -1

// Problem is a graph seen as operations that compete for resources. A resource
// is a whole server under outorder, and one of its two ports otherwise.
// A Problem never changes, so goroutines may share it.
type Problem struct {
	g         *model.Graph
	ops       []model.Op
	execution model.Execution
	multiPort bool

	periodFloor, latencyFloor float64

	uses    [][2]int32 // the resource at each end of an operation, or none
	members [][]int32  // of each resource, along the flow of data; empty unless two compete
	flow    []int32    // the operations, each after those whose data it needs
}

// NewProblem prepares the graph for searches on its platform.
func NewProblem(g *model.Graph) *Problem {
	p := &Problem{
		g: g, ops: g.Ops(), execution: g.Platform().Execution, multiPort: g.Platform().Ports == model.MultiPort,
		latencyFloor: g.LatencyBound(), uses: make([][2]int32, len(g.Ops())), flow: make([]int32, 0, len(g.Ops())),
	}
	p.periodFloor, _ = g.PeriodBound()
	for op := range p.uses {
		p.uses[op] = [2]int32{none, none}
	}
	for _, s := range g.Order() {
		for _, op := range g.In(s) {
			if p.ops[op].From == model.Outside {
				p.flow = append(p.flow, int32(op))
			}
		}
		p.flow = append(p.flow, int32(s))
		for _, op := range g.Out(s) {
			p.flow = append(p.flow, int32(op))
		}
		if p.execution == model.OutOrder {
			p.addResource(s, g.In(s), []int{s}, g.Out(s))
		} else {
			p.addResource(s, g.In(s))
			p.addResource(s, g.Out(s))
		}
	}
	return p
}

func (p *Problem) addResource(s int, groups ...[]int) {
	var members []int32
	for _, group := range groups {
		for _, op := range group {
			if p.holdsResources(op) {
				members = append(members, int32(op))
			}
		}
	}
	if len(members) < 2 {
		return
	}
	for _, op := range members {
		side := receiver
		if p.ops[op].From == s {
			side = sender
		}
		p.uses[op][side] = int32(len(p.members))
	}
	p.members = append(p.members, members)
}

// holdsResources is false for an operation whose begin and end agree at any period.
func (p *Problem) holdsResources(op int) bool {
	return p.ops[op].Time > p.periodFloor*model.Tolerance
}

// side tells at which of its ends an operation uses a resource.
func (p *Problem) side(op int32, resource int) int {
	if int(p.uses[op][sender]) == resource {
		return sender
	}
	return receiver
}

// mayShare reports whether two members of a resource use the same multi-port link.
func (p *Problem) mayShare(a, b int32) bool {
	x, y := p.ops[a], p.ops[b]
	return p.multiPort && x.IsTransfer() && y.IsTransfer() && (x.From == y.From || x.To == y.To)
}

func (p *Problem) load(resource int) float64 {
	total := 0.0
	for _, op := range p.members[resource] {
		total += p.ops[op].Time
	}
	return total
}

// ready gives the time at which the slots have brought an operation its data.
func (p *Problem) ready(op int32, slots []model.Slot) float64 {
	o, at := p.ops[op], 0.0
	switch {
	case !o.IsTransfer():
		for _, in := range p.g.In(o.To) {
			at = max(at, slots[in].End)
		}
	case o.From != model.Outside:
		at = slots[o.From].End
	}
	return at
}

// Figure is one of the two measures of a schedule.
type Figure int

// The figures.
const (
	Period Figure = iota
	Latency
)

// Other gives the figure that f is not.
func (f Figure) Other() Figure { return Latency - f }

// Of reads the figure from a schedule.
func (f Figure) Of(s *Schedule) float64 {
	if f == Period {
		return s.Period
	}
	return s.Latency
}

// Floor gives the lower bound on a figure that holds whatever the orders.
func (p *Problem) Floor(f Figure) float64 {
	if f == Period {
		return p.periodFloor
	}
	return p.latencyFloor
}

// onePort gives the problem without the sharing of links.
func (p *Problem) onePort() *Problem {
	plain := *p
	plain.multiPort = false
	return &plain
}

// Schedule is a valid operation list that begins at 0. It never changes.
type Schedule struct {
	Period, Latency float64
	Slots           []model.Slot

	shares bool // some transfer is slowed down
}

func (p *Problem) newSchedule(period float64, slots []model.Slot) *Schedule {
	first, last := math.Inf(1), math.Inf(-1)
	for _, slot := range slots {
		first, last = min(first, slot.Begin), max(last, slot.End)
	}
	s := &Schedule{Period: period, Latency: last - first, Slots: slots}
	for op, slot := range slots {
		slots[op] = model.Slot{Begin: slot.Begin - first, End: slot.End - first}
		s.shares = s.shares || slot.End-slot.Begin > p.ops[op].Time+period*model.Tolerance/2
	}
	return s
}

// Repeat makes a schedule of slots that are valid for one data set, with the
// least period at which no resource mixes two data sets.
func (p *Problem) Repeat(slots []model.Slot) *Schedule {
	span := func(transfers []int) model.Slot {
		all := slots[transfers[0]]
		for _, op := range transfers {
			all = model.Slot{Begin: min(all.Begin, slots[op].Begin), End: max(all.End, slots[op].End)}
		}
		return all
	}
	period := 0.0
	for s := range p.g.Len() {
		in, out := span(p.g.In(s)), span(p.g.Out(s))
		if p.execution == model.Overlap {
			period = max(period, in.End-in.Begin, out.End-out.Begin)
		} else {
			period = max(period, out.End-in.Begin)
		}
	}
	if AtMost(period, p.periodFloor) {
		period = p.periodFloor
	}
	return p.newSchedule(period, append([]model.Slot(nil), slots...))
}

// lift delays each slot by the fewest whole periods, maybe negative, that let its data arrive.
func (p *Problem) lift(period float64, slots []model.Slot) *Schedule {
	for _, op := range p.flow {
		p.liftOne(op, period, slots)
	}
	return p.newSchedule(period, slots)
}

func (p *Problem) liftOne(op int32, period float64, slots []model.Slot) {
	begin, length := p.ready(op, slots), slots[op].End-slots[op].Begin
	if p.uses[op] != [2]int32{none, none} {
		begin = slots[op].Begin + period*math.Ceil((begin-slots[op].Begin)/period-Precision)
	}
	slots[op] = model.Slot{Begin: begin, End: begin + length}
}

// AtMost reports whether a is below b, or equal to it within [Precision].
func AtMost(a, b float64) bool { return a <= b*(1+Precision) }
