// Package atomicfile writes files so that a reader, a crash or Ctrl-C sees
// either the old content or all of the new.
package atomicfile
