// Package limits states how large an input may be. The limits lie well above
// real use, and turn what would exhaust time or memory into a quick refusal.
package limits

const (
	// Instances bounds the services once parallel ones are expanded.
	Instances = 1_000_000
	// Transfers bounds the edges once parallel services are expanded.
	Transfers = 5_000_000
	// Time bounds the length of one operation, so that sums of lengths stay finite.
	Time = 1e200
)
