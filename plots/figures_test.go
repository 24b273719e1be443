package plots

import (
	"cmp"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/streamsim/streamsim/faults"
	"github.com/streamsim/streamsim/plots/internal/chart"
	"github.com/streamsim/streamsim/sim"
)

func sortedBars(s *schedule) []bar {
	return slices.SortedFunc(slices.Values(s.Bars), func(a, b bar) int {
		return cmp.Or(cmp.Compare(a.Row, b.Row), cmp.Compare(a.Lane, b.Lane), cmp.Compare(a.Begin, b.Begin), cmp.Compare(a.End, b.End))
	})
}

func TestAPlannedChartIsTheSimulatedOne(t *testing.T) {
	_, r := simulated(t, pair, "platform.execution=inorder")
	planned, ran := sortedBars(plannedSchedule(r.Config.Plan, 0)), sortedBars(observed(t, r).Schedule)
	if len(planned) < 20 || !slices.Equal(planned, ran) {
		t.Errorf("planned %v\nsimulated %v", planned, ran)
	}
}

func TestStoppingEarlyLosesNoOperation(t *testing.T) {
	_, r := simulated(t, sharedServers)
	d := observed(t, r)
	for _, early := range []*schedule{d.Schedule, d.FailureSchedule} {
		whole, config := *early, r.Config
		whole.Bars, config.Observer = nil, whole.add
		must(sim.Run(t.Context(), config))
		if !slices.Equal(sortedBars(early), sortedBars(&whole)) {
			t.Errorf("the chart has %d bars, and the whole run %d in the same times", len(early.Bars), len(whole.Bars))
		}
	}
	for _, kind := range []sim.Kind{sim.RegularWork, sim.Replay, sim.Checkpoint} {
		if !slices.ContainsFunc(d.FailureSchedule.Bars, func(b bar) bool { return b.Kind == kind }) {
			t.Errorf("the chart of the failure shows no %s", kind)
		}
	}
	if again := observed(t, r); !reflect.DeepEqual(d, again) {
		t.Error("a second look at the run differs")
	}
}

func TestEachSchemesCurveIsItsOwnRun(t *testing.T) {
	_, r := simulated(t, sharedServers)
	view := observed(t, r).Recovery
	if len(view.Curves) != 2 || *view.Curves[0].RecoveryTime == *view.Curves[1].RecoveryTime {
		t.Fatalf("the curves are %+v", view.Curves)
	}
	for _, curve := range view.Curves {
		_, own := simulated(t, sharedServers, "recovery.scheme="+string(curve.Scheme))
		if want := own.Simulated.Failures[0]; *curve.RecoveryTime != *want.RecoveryTime || curve.Halt != want.Halt {
			t.Errorf("%s: recovery %g and halt %g, want %+v", curve.Scheme, *curve.RecoveryTime, curve.Halt, want)
		}
		// The area under the curve is the deliveries in its time.
		begin, area, counted := view.At+view.Begin, 0.0, 0.0
		for _, rate := range curve.Throughput {
			area += rate * view.Step
		}
		own.Config.OnDelivery = func(_ int, at float64) {
			if at > begin && at <= begin+float64(len(curve.Throughput))*view.Step {
				counted++
			}
		}
		must(sim.Run(t.Context(), own.Config))
		if math.Abs(area-counted) > 1 || slices.Min(curve.Throughput) > 0.1 {
			t.Errorf("%s: the area is %g for %g deliveries, and the least rate %g", curve.Scheme, area, counted, slices.Min(curve.Throughput))
		}
	}
}

func TestASteadyRunDrawsLevel(t *testing.T) {
	_, r := simulated(t, pair, "simulation.datasets=5000", "input.period=23/3")
	points := throughputPicture(r).Figure.(chart.XY).Series[0].Points
	for _, p := range points[2:] { // the first step holds the filling of the pipeline
		if math.Abs(p.Y*23/3-1) > 1e-9 {
			t.Fatalf("the throughput at %g is %g", p.X, p.Y)
		}
	}
}

func TestTheDrawnLimitIsTheSlowdownLimit(t *testing.T) {
	for _, load := range []float64{0.1, 0.5, 1} {
		for _, limit := range []float64{0, 0.3, 1} {
			if got := faults.Slowdown(load, mostRecoveryCost(load, limit)); math.Abs(got-limit) > 1e-12 {
				t.Errorf("at load %g the line for %g has slowdown %g", load, limit, got)
			}
		}
	}
}

func TestTheGraphJoinsInstancesAndMarksServices(t *testing.T) {
	s, r := simulated(t, pair, "services.B.parallelism=3", "recovery.backups=[B]")
	want := &graphView{
		Nodes: []nodeView{{Name: "A", Instances: 1, Time: 2, Bottleneck: true}, {Name: "B", Instances: 3, Time: 1, Backup: true}},
		Edges: [][2]int{{0, 1}}, Services: 2,
	}
	if got := must(viewGraph(r.Config.Graph, s.Recovery, r.Analytic.Bottleneck.Services)); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestABigGraphShowsItsBottlenecksSurroundings(t *testing.T) {
	s, r := simulated(t, `{generate: {shape: chain, services: 1000}, simulation: {datasets: 2}}`)
	view := must(viewGraph(r.Config.Graph, s.Recovery, r.Analytic.Bottleneck.Services))
	if len(view.Nodes) != nearbyServices || len(view.Edges) != nearbyServices-1 || view.Services != 1000 ||
		!slices.ContainsFunc(view.Nodes, func(n nodeView) bool { return n.Bottleneck }) {
		t.Errorf("the view is %+v", view)
	}
	if table := serversTable(r); len(table.Rows) != mostTableRows || table.Rows[0][0] != r.Analytic.Bottleneck.Services[0] {
		t.Errorf("the table has %d rows, and begins with %v", len(table.Rows), table.Rows[0])
	}
}
