// Package sweep runs a scenario's experiment: every case, with every combination
// of values, repeated. A [Folder] records each run as it ends, so that the work
// can be stopped, resumed, or divided among machines without changing a byte of
// the results. See docs/experiments.md.
package sweep
