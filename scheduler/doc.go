// Package scheduler plans workflows and allocates them to servers.
//
// [Plan] finds an operation list for a given graph, and [Front] the trade-off
// between its period and its latency. [Choose] and [ChooseFront] pick the graph
// too, and [Allocate] packs services onto shared servers.
//
// Every result carries a lower bound, and is called optimal only when that is
// proven. Unless a time limit is given, effort is counted in steps, so the same
// input gives the same result.
package scheduler
