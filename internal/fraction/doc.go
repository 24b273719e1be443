// Package fraction recognises the short fractions behind floating-point numbers.
package fraction
