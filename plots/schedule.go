package plots

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/streamsim/streamsim/model"
	"github.com/streamsim/streamsim/plots/internal/chart"
	"github.com/streamsim/streamsim/sim"
)

// A Gantt chart with more than this cannot be read.
const (
	mostRows = 24
	mostBars = 6000
)

// schedule is the operations of some services in some stretches of time.
type schedule struct {
	Rows      []string     `json:"rows"`
	Services  int          `json:"services"` // in the whole graph
	Origin    float64      `json:"origin"`   // the time that the axis calls 0
	Stretches [][2]float64 `json:"stretches"`
	Bars      []bar        `json:"bars"`
	Omitted   int          `json:"omitted,omitempty"` // bars past mostBars
	Outages   []outage     `json:"outages,omitempty"`

	graph *model.Graph
	rowOf []int // of each service; -1 if it has none
}

type bar struct {
	Row     int      `json:"row"`
	Lane    string   `json:"lane"`
	Kind    sim.Kind `json:"kind"`
	DataSet int      `json:"dataset"`
	Begin   float64  `json:"begin"`
	End     float64  `json:"end"`
	CutOff  bool     `json:"cut_off,omitempty"`
}

type outage struct {
	Row   int     `json:"row"`
	At    float64 `json:"at"`
	Until float64 `json:"until"`
}

var laneNames = []string{chart.Receive: "receive", chart.Compute: "compute", chart.Send: "send"}

// newSchedule gives rows to the services nearest the focus. Hosts are nil unless servers are shared.
func newSchedule(g *model.Graph, focus, hosts []int) *schedule {
	services := around(g, focus, mostRows)
	if hosts != nil {
		slices.SortStableFunc(services, func(a, b int) int { return cmp.Compare(hosts[a], hosts[b]) })
	}
	s := &schedule{Services: g.Len(), graph: g, rowOf: slices.Repeat([]int{-1}, g.Len())}
	for row, service := range services {
		name := g.Name(service)
		if hosts != nil {
			name += fmt.Sprintf(" (server %d)", hosts[service]+1)
		}
		s.rowOf[service], s.Rows = row, append(s.Rows, name)
	}
	return s
}

func (s *schedule) hasRow(service int) bool { return service != model.Outside && s.rowOf[service] >= 0 }

// add keeps an operation if it belongs in the chart; a transfer shows at both its ends.
func (s *schedule) add(r sim.Record) {
	if r.End <= r.Begin || !slices.ContainsFunc(s.Stretches, func(t [2]float64) bool { return r.Begin < t[1] && t[0] < r.End }) {
		return
	}
	put := func(service int, lane chart.Lane) {
		switch {
		case !s.hasRow(service):
		case len(s.Bars) == mostBars:
			s.Omitted++
		default:
			s.Bars = append(s.Bars, bar{s.rowOf[service], laneNames[lane], r.Kind, r.DataSet, r.Begin, r.End, r.CutOff})
		}
	}
	if op := s.graph.Ops()[r.Op]; op.IsTransfer() {
		put(op.From, chart.Send)
		put(op.To, chart.Receive)
	} else {
		put(op.To, chart.Compute)
	}
}

// plannedSpan gives the time in which a plan takes data set 0 through the chart's rows.
func (s *schedule) plannedSpan(plan *model.Plan) (begin, end float64) {
	begin = math.Inf(1)
	for op, o := range s.graph.Ops() {
		if s.hasRow(o.From) || s.hasRow(o.To) {
			begin, end = min(begin, plan.Slots[op].Begin), max(end, plan.Slots[op].End)
		}
	}
	return begin, end
}

// fewPeriods follows data set 0 from begin to end if that takes few periods, and
// otherwise shows the periods after it, when every row is at work.
func fewPeriods(begin, end, period float64) [2]float64 {
	if end-begin > 14*period {
		return [2]float64{end, end + 8*period}
	}
	return [2]float64{begin, end + 3*period}
}

func plannedSchedule(plan *model.Plan, bottleneck int) *schedule {
	s := newSchedule(plan.Graph, []int{bottleneck}, nil)
	begin, end := s.plannedSpan(plan)
	shown := fewPeriods(begin, end, plan.Period)
	s.Stretches = [][2]float64{shown}
	const mostRepeats, mostDataSets = 20, 1e15
	for op, slot := range plan.Slots {
		first := max(0, math.Floor((shown[0]-slot.End)/plan.Period))
		if !(first < mostDataSets) {
			continue
		}
		for n := int(first); n < int(first)+mostRepeats; n++ {
			shift := float64(n) * plan.Period
			s.add(sim.Record{Op: op, DataSet: n, Kind: sim.RegularWork, Begin: slot.Begin + shift, End: slot.End + shift})
		}
	}
	return s
}

// gantt draws the schedule; focus names what its rows were chosen to be near.
func (s *schedule) gantt(title string, time chart.Axis, focus string) chart.Gantt {
	g := chart.Gantt{Title: title, Time: time, Rows: s.Rows, Outages: map[int][]chart.Outage{}}
	if len(s.Rows) < s.Services {
		g.Note = fmt.Sprintf("Only the %d services nearest %s are drawn, of %d. ", len(s.Rows), focus, s.Services)
	}
	if s.Omitted > 0 {
		g.Note += fmt.Sprintf("Only %d of %d bars are drawn; a trace holds every operation.", len(s.Bars), len(s.Bars)+s.Omitted)
	}
	span := func(begin, end float64) chart.Span { return chart.Span{Begin: begin - s.Origin, End: end - s.Origin} }
	for _, t := range s.Stretches {
		g.Stretches = append(g.Stretches, span(t[0], t[1]))
	}
	for _, b := range s.Bars {
		g.Tasks = append(g.Tasks, chart.Task{
			Span: span(b.Begin, b.End), Row: b.Row, Lane: chart.Lane(slices.Index(laneNames, b.Lane)), DataSet: b.DataSet,
			Replay: b.Kind == sim.Replay, Checkpoint: b.Kind == sim.Checkpoint, CutOff: b.CutOff,
		})
	}
	for _, o := range s.Outages {
		g.Outages[o.Row] = append(g.Outages[o.Row], chart.Outage{At: o.At - s.Origin, Until: o.Until - s.Origin})
	}
	return g
}
