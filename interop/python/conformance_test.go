// Package python_test tests the second server: against the conformance suite, and against the reference server.
package python_test

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/evidex-protocol/evidex/internal/testkit/testenv"
	"github.com/evidex-protocol/evidex/interop"
)

// command returns the program that starts the second server, if this machine can run it.
func command(t *testing.T) string {
	t.Helper()
	if testing.Short() {
		t.Skip("the second server is not started under -short")
	}
	probe := exec.CommandContext(t.Context(), testenv.Tool(t, "python3"), "-c", "import cryptography, google.rpc, grpc, rfc8785")
	if probe.Run() != nil {
		testenv.Missing(t, "python3 lacks the packages that .ci/setup/python.sh installs")
	}
	return filepath.Join(testenv.Root(t), "interop", "python", "serve")
}

func TestConformance(t *testing.T) {
	levels := []string{"scoring", "unknown-fields", "three-principals"}
	report, err := interop.TestCommand(t.Context(), []string{command(t)}, interop.Options{Levels: levels, Timeout: 6 * interop.DefaultTimeout})
	if err != nil {
		t.Fatal(err)
	}
	var text strings.Builder
	if err := report.WriteText(&text); err != nil {
		t.Fatal(err)
	}
	t.Log(text.String())
	if report.Fails() || report.Incomplete() || report.Skipped > 0 {
		t.Error("not every case ran and passed")
	}
}
