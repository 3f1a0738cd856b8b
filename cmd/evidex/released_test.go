package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/evidex-protocol/evidex/internal/testkit/pgtest"
)

// TestWhatWasReleasedStillOpens repeats the commands that testdata/released/record kept, on a copy
// of the files that a release stored.
func TestWhatWasReleasedStillOpens(t *testing.T) {
	releases, _ := filepath.Glob("testdata/released/*/suite.json")
	if len(releases) == 0 {
		t.Fatal("no release is recorded")
	}
	for _, suite := range releases {
		release := filepath.Dir(suite)
		t.Run(filepath.Base(release), func(t *testing.T) {
			copied := t.TempDir()
			must(t, os.CopyFS(copied, os.DirFS(release)))
			t.Chdir(copied)
			recorded, _ := filepath.Glob("*.out")
			for _, path := range recorded {
				repeatRecorded(t, path, "--data a")
			}

			t.Run("moved to PostgreSQL", func(t *testing.T) {
				url := pgtest.Start(t).NewURL(t)
				command(t, 0, "migrate", "--data", "a", "--database", url)
				moved := startReplica(t, "--data", "a", "--database", url)
				for _, path := range []string{"runs.out", "get.out", "report.out", "admission-report.out"} {
					repeatRecorded(t, path, "--server "+moved.address)
				}
			})
		})
	}
}

// repeatRecorded runs a file's first line, on the given store in place of lab A's, and wants the rest as its output.
func repeatRecorded(t *testing.T, path, store string) {
	recorded, err := os.ReadFile(path)
	must(t, err)
	line, output, _ := bytes.Cut(recorded, []byte("\n"))
	args := strings.Fields(strings.Replace(string(line), "--data a", store, 1))
	var renewed []string
	if args[0] == "score" { // It reads no stored run, so it takes the newest versions, and their intervals.
		renewed = []string{"versions", "interval"}
	}
	want := decodeLines[any](t, output)
	if args[0] == "fsck" { // Opening the store has upgraded its format, which is all that may change.
		delete(want[0].(map[string]any), "format")
	}
	if lost := firstLoss("", want, evidexJSON[any](t, args...), renewed...); lost != "" {
		t.Errorf("evidex %s: %s", line, lost)
	}
}

// firstLoss says where got lacks or changes something of want. An object may have gained members,
// and those named as renewed may have other values.
func firstLoss(path string, want, got any, renewed ...string) string {
	switch want := want.(type) {
	case map[string]any:
		members, _ := got.(map[string]any)
		for name, value := range want {
			member, ok := members[name]
			if !ok {
				return path + "." + name + " is gone"
			}
			if lost := firstLoss(path+"."+name, value, member, renewed...); lost != "" && !slices.Contains(renewed, name) {
				return lost
			}
		}
	case []any:
		items, _ := got.([]any)
		if len(items) != len(want) {
			return fmt.Sprintf("%s has %d items, and had %d", path, len(items), len(want))
		}
		for i := range want {
			if lost := firstLoss(fmt.Sprintf("%s[%d]", path, i), want[i], items[i], renewed...); lost != "" {
				return lost
			}
		}
	default:
		if want != got {
			return fmt.Sprintf("%s is %v, and was %v", path, got, want)
		}
	}
	return ""
}
