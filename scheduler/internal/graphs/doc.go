// Package graphs searches for execution graphs: which services to put behind
// which filters.
//
// On a chain or a forest of out-trees, one list reaches both the least period and
// the least latency, so their figures here are exact. Those of a graph with joins
// are estimates, and the caller plans it. No graph here has an edge beside a
// longer path, since such an edge changes no size and only adds a transfer.
package graphs
