package main

import (
	"bytes"
	"encoding/json"
	"math"
	"strings"
	"testing"

	"github.com/streamsim/streamsim/scenarios"
)

// The files in testdata/version1 are as users stored them with the first release. Never rewrite them.

func runStored(t *testing.T, args ...string) scenarios.RunResult {
	t.Helper()
	var stdout, stderr bytes.Buffer
	if status := execute(t.Context(), append([]string{"run", "--json"}, args...), strings.NewReader(""), &stdout, &stderr); status != exitDone {
		t.Fatalf("exit status %d: %s", status, &stderr)
	}
	var result scenarios.RunResult
	if err := json.Unmarshal(stdout.Bytes(), &result); err != nil {
		t.Fatal(err)
	}
	return result
}

func TestVersion1ScenarioRuns(t *testing.T) {
	r := runStored(t, "testdata/version1/shared.yaml")
	// Loads are 0.2, 2 × 0.3 and 0.1; a minute at 10 a second is 600 data sets.
	if load := r.Allocation.MeanLoad * float64(r.Allocation.ServerCount); math.Abs(load-0.9) > 1e-9 ||
		r.Simulated.DataSets != 600 || r.Simulated.Warmup != 60 || len(r.Simulated.Failures) < 2 || r.Scheme != "isolated" || r.Seed != 3 {
		t.Errorf("total load %g, scheme %s, seed %d, simulated %+v", load, r.Scheme, r.Seed, r.Simulated)
	}
}

func TestVersion1PlanReplays(t *testing.T) {
	r := runStored(t, "testdata/version1/free.yaml", "--plan", "testdata/version1/free.plan.json")
	if period, latency := *r.Simulated.Period, r.Simulated.Latency.Max; math.Abs(period-3.5) > 1e-9 || math.Abs(latency-53.0/6) > 1e-9 || len(r.Warnings) > 0 {
		t.Errorf("period %g, latency %g, warnings %q; want 7/2, 53/6 and none", period, latency, r.Warnings)
	}
}
