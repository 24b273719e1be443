// Package trace streams Chrome's trace event format. A server is a process, and
// each of its resources a thread. The format lets slices on one thread nest but not
// otherwise overlap, so a resource that is shared gets as many threads as it needs.
package trace
