package sim

import "github.com/streamsim/streamsim/internal/limits"

// These limits turn a run that would never end, or exhaust memory, into an error.
const (
	mostDataSets = limits.DataSets
	// mostInFlight bounds the data sets whose arrival times must be remembered.
	mostInFlight = 1 << 24
	mostFailures = limits.Failures
	// mostServerFigures bounds failures times shared servers.
	mostServerFigures = 2_000_000
	// mostRestarts bounds how often random failures may restart one recovery.
	mostRestarts = 1000
	// mostReplayTasks bounds the operations of all the replays in progress.
	mostReplayTasks = 2_000_000
	// A run may have checkpointsPerDataSet rounds of checkpoints for each data set,
	// and spareCheckpoints more, divided by the size of the graph.
	checkpointsPerDataSet = 100
	spareCheckpoints      = 100_000_000
)
