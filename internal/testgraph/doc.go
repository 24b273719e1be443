// Package testgraph makes the small workflows that the tests of several packages share.
package testgraph
