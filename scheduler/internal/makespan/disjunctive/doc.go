// Package disjunctive decides whether tasks that exclude each other can all end
// by a deadline.
//
// It branches on the order of two tasks of one resource, and propagates earliest
// and latest starts along the orders chosen. From each dead end it learns a
// clause over orders and bounds (lazy clause generation), explaining a bound only
// when a conflict needs it, and then by the weakest premise that will do.
package disjunctive
