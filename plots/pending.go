package plots

import (
	"context"
	"errors"

	"github.com/streamsim/streamsim/scenarios"
	"github.com/streamsim/streamsim/sim"
)

func simRun(context.Context, sim.Config) (*sim.Result, error) {
	return nil, errors.New("drawing a run is not ready yet")
}

func resolved(*scenarios.Scenario) string { return "" }
