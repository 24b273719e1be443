// Package tree reads YAML and JSON into one bounded tree that knows its lines,
// and writes it again. Scalars keep their text, so "no" and "010" stay as typed.
package tree
