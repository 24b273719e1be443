package sim

import (
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/streamsim/streamsim/faults"
	"github.com/streamsim/streamsim/internal/testgraph"
	"github.com/streamsim/streamsim/model"
)

func strikesOf(failures []faults.Failure, seed uint64, most int) ([]strike, error) {
	g, err := model.NewGraph(testgraph.FiveServices(), model.Platform{})
	if err != nil {
		return nil, err
	}
	process, err := newStrikeProcess(g, model.Placement{{0, 3}, {1, 2, 4}}, failures, seed)
	if err != nil {
		return nil, err
	}
	var strikes []strike
	for s, more := process.next(); more && len(strikes) < most; s, more = process.next() {
		strikes = append(strikes, s)
	}
	return strikes, nil
}

func TestStrikesComeByTimeThenByTheList(t *testing.T) {
	got, err := strikesOf([]faults.Failure{{Service: "C2", At: 9}, {Service: "C4", At: 3, Server: true}, {Service: "C1", At: 9}}, 1, 10)
	want := []strike{{at: 3, services: []int{0, 3}, failure: 1}, {at: 9, services: []int{1}}, {at: 9, services: []int{0}, failure: 2}}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v and %v, want %v", got, err, want)
	}
}

func TestRandomStrikesArePoissonAndFair(t *testing.T) {
	const count, mtbf = 20_000, 50
	failures := []faults.Failure{{MTBF: mtbf}}
	strikes, _ := strikesOf(failures, 1, count)
	var hits [5]float64
	var last, longGaps float64
	for _, s := range strikes {
		hits[s.services[0]]++
		if s.at-last > mtbf {
			longGaps++
		}
		last = s.at
	}
	for _, ratio := range []float64{last / count / mtbf, longGaps / count * math.E, hits[0] / count * 5, hits[4] / count * 5} {
		if math.Abs(ratio-1) > 0.05 {
			t.Errorf("the last strike is at %v, %v gaps are long, and the hits are %v", last, longGaps, hits)
		}
	}
	same, _ := strikesOf(append(failures, faults.Failure{MTBF: 1e9}), 1, 20)
	other, _ := strikesOf(failures, 2, 20)
	if !reflect.DeepEqual(same, strikes[:20]) || reflect.DeepEqual(other, strikes[:20]) {
		t.Error("the strikes of a failure must depend on the seed, and not on the other failures")
	}
}

func TestBadFailuresAreRefused(t *testing.T) {
	for want, f := range map[string]faults.Failure{"unknown service": {Service: "C9"}, "time -1": {At: -1}, "mtbf NaN": {MTBF: math.NaN()}} {
		if _, err := strikesOf([]faults.Failure{f}, 1, 1); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
