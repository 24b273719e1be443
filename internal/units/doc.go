// Package units writes figures for people: scaled, with a unit where the
// scenario has units, and plain where it has none.
package units
