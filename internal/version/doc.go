// Package version says which build of streamsim this is.
package version
