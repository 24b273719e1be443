package sim_test

import (
	"context"
	"fmt"
	"log"

	"github.com/streamsim/streamsim/faults"
	"github.com/streamsim/streamsim/model"
	"github.com/streamsim/streamsim/sim"
)

// Build a workflow, give it an operation list of your own, and fail a service.
func Example() {
	graph, err := model.NewGraph(model.Workflow{
		Services: []model.Service{{Name: "parse", Cost: 2, Selectivity: new(0.5)}, {Name: "store", Cost: 4}},
		Edges:    []model.Edge{{From: "parse", To: "store"}},
	}, model.Platform{Ports: model.OnePort, Execution: model.Overlap})
	if err != nil {
		log.Fatal(err)
	}
	plan, err := model.NewPlan(graph, 2, []model.Operation{
		{To: "parse", Begin: 0, End: 1},
		{Service: "parse", Begin: 1, End: 3},
		{From: "parse", To: "store", Begin: 3, End: 3.5},
		{Service: "store", Begin: 3.5, End: 5.5},
		{From: "store", Begin: 5.5, End: 6},
	})
	if err != nil {
		log.Fatal(err)
	}
	result, err := sim.Run(context.Background(), sim.Config{
		Plan:     plan,
		Settings: sim.Settings{InputPeriod: 4, DataSets: 1000},
		Recovery: faults.Recovery{CheckpointInterval: 400},
		Failures: []faults.Failure{{Service: "store", At: 502.5}},
	})
	if err != nil {
		log.Fatal(err)
	}
	failure := result.Failures[0]
	fmt.Println("broken rules:", len(plan.Validate()))
	fmt.Printf("period %g, usual latency %.0f, lost %d\n", *result.Period, result.Latency.P50, result.Lost)
	fmt.Printf("%s redid %d data sets in %g\n", failure.Service, failure.Replayed, *failure.RecoveryTime)
	// Output:
	// broken rules: 0
	// period 4, usual latency 6, lost 0
	// store redid 26 data sets in 52.5
}
