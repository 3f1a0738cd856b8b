// Command evidex exchanges, scores and verifies evaluation evidence. Run `evidex demo` to see it work.
package main

import (
	"os"
	"runtime/debug"

	"github.com/evidex-protocol/evidex/internal/cli"
)

// version is set by the linker in a release build.
var version string

func main() { os.Exit(cli.Main(buildVersion())) }

func buildVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
