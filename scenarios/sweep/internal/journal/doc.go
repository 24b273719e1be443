// Package journal keeps the finished runs of a sweep. Each process appends to a
// file of its own, so processes need no lock and no shared clock, and a crash
// costs at most the line being written.
//
// A line is a CRC-32 in hexadecimal, a space and JSON: first a [Header], then a
// [Row] for each run.
package journal
