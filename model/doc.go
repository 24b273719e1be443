// Package model is the plain data that planners and the simulator exchange.
//
// A [Workflow] on a [Platform] gives a [Graph], which numbers the services and
// operations and knows every size and length. A [Plan] times the operations of a
// graph, and a [Placement] puts its services on shared servers.
//
// Times are in seconds and sizes in bytes, or in any units used consistently.
package model
