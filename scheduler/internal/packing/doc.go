// Package packing puts services onto the fewest servers under a limit on load and
// a limit on slowdown. It holds the constructions, the lower bounds, a local
// search and an exact search. Effort is counted in steps, so results repeat.
package packing
