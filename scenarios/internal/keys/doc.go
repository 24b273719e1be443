// Package keys is the one table of a scenario file's keys. Checking, settings
// and the JSON Schema all follow from it.
package keys
