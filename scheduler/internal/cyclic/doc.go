// Package cyclic searches for periodic operation lists on a given graph.
//
// Once every port or server has an order for its operations, the rules of a
// platform are difference constraints: an event graph, whose cycles set the least
// period and the least latency. Constructions propose orders, annealing changes
// them along the critical cycle, and branch and bound proves the optimum.
package cyclic
