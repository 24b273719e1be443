// Package minheap is the planners' priority queue. container/heap would allocate for every entry.
package minheap
