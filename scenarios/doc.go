// Package scenarios reads, checks and runs scenario files.
//
// [Load] gives a checked [Scenario], or an [*InputError] with the file, line and
// cause of each problem. The format is described in docs/scenario.md.
package scenarios
