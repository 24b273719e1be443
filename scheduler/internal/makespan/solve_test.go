package makespan

import (
	"math/rand/v2"
	"testing"

	"github.com/streamsim/streamsim/internal/testgraph"
	"github.com/streamsim/streamsim/model"
)

func TestValid(t *testing.T) {
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 0))
		g, err := model.NewGraph(testgraph.Workflow(r, 1+r.IntN(20), r.Float64()), testgraph.Platforms()[seed%6])
		if err != nil {
			t.Fatal(err)
		}
		got := Solve(t.Context(), g, Options{})
		if v := (&model.Plan{Graph: g, Period: got.Latency, Slots: got.Slots}).Validate(); v != nil {
			t.Fatalf("seed %d: %v", seed, v)
		}
	}
}
