package plots

import "github.com/streamsim/streamsim/scenarios"

func resolved(*scenarios.Scenario) string { return "" }
