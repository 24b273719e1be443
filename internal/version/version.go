package version

import "runtime/debug"

const module = "github.com/streamsim/streamsim"

// release is set by the linker in a release build.
var release string

// String gives the release, or else the module version that Go recorded, or else "devel".
func String() string {
	if release != "" {
		return release
	}
	if info, found := debug.ReadBuildInfo(); found {
		for _, m := range append(info.Deps, &info.Main) {
			if m.Path == module && m.Version != "" && m.Version != "(devel)" {
				return m.Version
			}
		}
	}
	return "devel"
}

// Format is the version of scenario files and of every JSON document.
const Format = 1
