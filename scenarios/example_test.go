package scenarios_test

import (
	"context"
	"fmt"
	"log"

	"github.com/streamsim/streamsim/model"
	"github.com/streamsim/streamsim/scenarios"
	"github.com/streamsim/streamsim/sim"
)

// oneAtATime is a planner: it runs the operations of a data set one after another.
func oneAtATime(g *model.Graph) *model.Plan {
	plan := &model.Plan{Graph: g, Slots: make([]model.Slot, len(g.Ops()))}
	now := 0.0
	place := func(op int) {
		plan.Slots[op] = model.Slot{Begin: now, End: now + g.Ops()[op].Time}
		now = plan.Slots[op].End
	}
	for _, s := range g.Order() {
		for _, op := range g.In(s) {
			place(op)
		}
		place(s)
		if op := g.Out(s)[0]; g.Ops()[op].To == model.Outside {
			place(op)
		}
	}
	plan.Period, _ = plan.SmallestPeriod() // such a list is valid at some period
	return plan
}

// Compare a planner of your own with ours, by running the same configuration with your plan.
func Example_ownPlanner() {
	ctx := context.Background()
	s, err := scenarios.Load("example:five-services")
	if err != nil {
		log.Fatal(err)
	}
	ours, err := s.Run(ctx)
	if err != nil {
		log.Fatal(err)
	}
	config := ours.Config
	config.Plan = oneAtATime(config.Graph)
	yours, err := sim.Run(ctx, config)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("broken rules:", len(config.Plan.Validate()))
	fmt.Printf("ours: period %.2f, latency %.0f\n", *ours.Simulated.Period, ours.Simulated.Latency.Max)
	fmt.Printf("yours: period %.2f, latency %.0f\n", *yours.Period, yours.Latency.Max)
	// Output:
	// broken rules: 0
	// ours: period 7.67, latency 21
	// yours: period 12.00, latency 27
}

// Compare an allocator of your own, which deals the services out in turn, with ours.
func Example_ownAllocator() {
	ctx := context.Background()
	s, err := scenarios.Load("example:shared-servers")
	if err != nil {
		log.Fatal(err)
	}
	ours, err := s.Run(ctx)
	if err != nil {
		log.Fatal(err)
	}
	g := ours.Config.Graph
	s.Allocation.Servers = make([][]string, 2)
	for service := range g.Len() {
		s.Allocation.Servers[service%2] = append(s.Allocation.Servers[service%2], g.Name(service))
	}
	yours, err := s.Run(ctx)
	if err != nil {
		log.Fatal(err)
	}
	for _, r := range []*scenarios.RunResult{ours, yours} {
		fmt.Printf("%s: %d servers, within the limits: %v, lost: %d\n",
			r.Allocation.Algorithm, r.Allocation.ServerCount, len(r.Allocation.Problems) == 0, r.Simulated.Lost)
	}
	// Output:
	// best: 3 servers, within the limits: true, lost: 0
	// given: 2 servers, within the limits: false, lost: 0
}
