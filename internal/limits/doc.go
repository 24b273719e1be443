// Package limits states how large an input may be. The limits lie well above
// real use, and turn what would exhaust time or memory into a quick refusal.
package limits
