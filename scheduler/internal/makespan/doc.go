// Package makespan finds the least latency of one data set on a given graph.
//
// With one-port links the problem is disjunctive: a transfer holds its sender's
// out-port and its receiver's in-port. It contains the open shop, so it is
// NP-hard. [Solve] begins with a list schedule, which is optimal on in-trees and
// out-trees, and stops as soon as a schedule meets the lower bound. Until then
// three kinds of search take turns, or run side by side if there is a deadline:
// more list schedules, an exact search with clause learning, and that same search
// on one window of the best schedule after another.
//
// Multi-port links can run any one-port schedule. A further search gives the
// transfers constant shares, and is kept where that ends sooner. The one-port
// bounds do not hold there, so a relaxation supplies its own.
package makespan
