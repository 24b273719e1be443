package scenarios_test

import (
	"testing"

	"github.com/streamsim/streamsim/faults"
	"github.com/streamsim/streamsim/internal/testgraph"
	"github.com/streamsim/streamsim/model"
	"github.com/streamsim/streamsim/scheduler"
)

func TestALibraryCallWithAPartMissingIsRefused(t *testing.T) {
	g, err := model.NewGraph(testgraph.FiveServices(), model.Platform{})
	if err != nil {
		t.Fatal(err)
	}
	for name, plan := range map[string]*model.Plan{"a graph": {}, "slots": {Graph: g}} {
		if _, mendable := plan.SmallestPeriod(); mendable || len(plan.Validate()) != 1 || plan.Operations() != nil {
			t.Errorf("a plan without %s passes for whole", name)
		}
	}
	if _, err := faults.NewAnalysis(nil, faults.Recovery{}, 1); err == nil {
		t.Error("an analysis needs no graph")
	}
	if _, err := scheduler.Allocate(t.Context(), nil, scheduler.AllocationOptions{}); err == nil {
		t.Error("an allocation needs no analysis")
	}
}
