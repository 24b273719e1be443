package scenarios_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/streamsim/streamsim/internal/testgraph"
	"github.com/streamsim/streamsim/model"
	"github.com/streamsim/streamsim/scenarios"
	"github.com/streamsim/streamsim/scheduler"
	"github.com/streamsim/streamsim/sim"
)

// The planners and the simulator share no code but the model, so each checks the other.
func TestRandomPlansAreValidAndSimulateAsAnalysed(t *testing.T) {
	for seed := range uint64(60) {
		r := rand.New(rand.NewPCG(seed, 2))
		s := scenarios.Scenario{
			Workflow:   testgraph.Workflow(r, 1+r.IntN(7), 0.2+0.4*r.Float64()),
			Planning:   scheduler.Options{Objective: []scheduler.Objective{scheduler.Period, scheduler.Latency}[seed%2]},
			Simulation: sim.Settings{DataSets: 200},
		}
		s.ChooseGraph = seed%3 == 0 && s.Workflow.Services[0].Work == nil && len(s.Workflow.Services) < 6
		result, err := s.CheckAllModels(t.Context())
		if err != nil || len(result.Checks) != 6 {
			t.Fatalf("seed %d: %v", seed, err)
		}
		for _, c := range result.Checks {
			if !c.Valid || !c.Agrees || len(c.Problems) > 0 || c.AnalyticPeriod < c.PeriodBound*(1-1e-9) {
				t.Errorf("seed %d on %s/%s: period %g, bound %g, problems %q", seed, c.Ports, c.Execution, c.AnalyticPeriod, c.PeriodBound, c.Problems)
			}
		}
	}
}

func TestOurPlansKeepUpWithAnySlowerSource(t *testing.T) {
	stretched := 0
	for seed := range uint64(150) {
		r := rand.New(rand.NewPCG(seed, 3))
		s := scenarios.Scenario{
			Workflow:   testgraph.Workflow(r, 4+r.IntN(3), 0.6),
			Platform:   model.Platform{Ports: model.OnePort, Execution: []model.Execution{model.Overlap, model.OutOrder}[seed%2]},
			Simulation: sim.Settings{DataSets: 4000},
		}
		plan, err := s.Plan(t.Context())
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		s.Simulation.InputPeriod = plan.Period * (1.02 + r.Float64()/4)
		result, err := s.Run(t.Context())
		if err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		if period := *result.Simulated.Period; period > s.Simulation.InputPeriod*1.002 || len(result.Plan.Plan.Validate()) > 0 {
			t.Errorf("seed %d: period %g from a source of %g; broken rules %v", seed, period, s.Simulation.InputPeriod, result.Plan.Plan.Validate())
		}
		if strings.Contains(strings.Join(result.Warnings, ""), "stretched") {
			stretched++
		}
	}
	if stretched == 0 {
		t.Error("no list had to be stretched, so that was not tested")
	}
	t.Log(stretched, "lists were stretched")
}
