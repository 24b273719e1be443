// Package faults describes failures and upstream-backup recovery, and gives the
// analytic cost of a recovery on shared servers (Li, Wu, Jiang, Li, Wei and
// Zhuang, "Integrated Recovery and Task Allocation for Stream Processing").
package faults
