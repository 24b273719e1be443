// Package upstream finds the worst recovery cost of any group of services without
// listing every upstream recovery set, which would take quadratic space.
//
// The set of a service that is no backup lies within the set of each of its
// children, so only the sets of backups and exits can be the worst. These maximal
// sets are numbered, and each service knows those that hold it as a sparse bit set.
package upstream
