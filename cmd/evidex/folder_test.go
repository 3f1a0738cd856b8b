package main

import (
	"io/fs"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/evidex-protocol/evidex/internal/storage/store"
	"github.com/evidex-protocol/evidex/internal/testkit/modeltest"
	"github.com/evidex-protocol/evidex/internal/testkit/pgtest"
)

func writeFiles(t *testing.T, files map[string]string) {
	for path, content := range files {
		must(t, os.WriteFile(path, []byte(content), 0o600))
	}
}

func contentsOf(t *testing.T, dir string) map[string]string {
	contents := map[string]string{}
	must(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			data, err := os.ReadFile(path)
			contents[path] = string(data)
			return err
		}
		return err
	}))
	return contents
}

func TestOneFolderHasOneStore(t *testing.T) {
	postgres := pgtest.Start(t)
	url, other := postgres.NewURL(t), postgres.NewURL(t)
	t.Chdir(t.TempDir())
	served := startReplica(t, "--data", "lab", "--database", url)
	for _, args := range [][]string{{"token", "create", "alice"}, {"open"}, {"runs"}, {"key", "create"}, {"serve"}, {"backup", "-o", "b"}} {
		wantText(t, command(t, 2, append(args, "--data", "lab")...), "set EVIDEX_DATABASE")
	}
	wantText(t, command(t, 2, "token", "create", "alice", "--data", "lab", "--database", other), "does not hold the store of lab")

	// A folder that was served before it recorded its database has only a key.
	must(t, os.Remove(filepath.Join("lab", store.DatabaseFile)))
	wantText(t, command(t, 2, "token", "create", "alice", "--data", "lab"), "a signing key but no store")

	command(t, 0, "token", "create", "alice", "--data", "own")
	t.Setenv("EVIDEX_DATABASE", url)
	for _, args := range [][]string{{"serve"}, {"open"}, {"fsck"}, {"backup", "-o", "b"}} {
		wantText(t, command(t, 2, append(args, "--data", "own")...), "has a store of its own")
	}
	runID := evidexJSON[map[string]any](t, "open", "--data", "lab")[0]["run_id"].(string)
	_, err := served.client.Run(t.Context(), runID)
	must(t, err)
	wantText(t, command(t, 0, "backup", "--data", "lab", "-o", "b"), "1 runs")
	if _, err := os.Stat(filepath.Join("lab", store.FileName)); err == nil {
		t.Error("the folder got a second store")
	}
}

func TestAnInterruptedBackupIsNoStore(t *testing.T) {
	t.Chdir(t.TempDir())
	command(t, 0, "token", "create", "alice", "--data", "lab")
	command(t, 0, "open", "--data", "lab")
	// The backup stops half-way, at a key that is another store's.
	command(t, 0, "key", "create", "--data", "other")
	wantText(t, command(t, 2, "backup", "--data", "lab", "--key", "other/signing.key", "-o", "b"), "not a key of this store")
	for _, args := range [][]string{{"fsck"}, {"serve"}, {"open"}, {"token", "create", "bob"}} {
		wantText(t, command(t, 2, append(args, "--data", "b")...), "a backup that did not finish")
	}
	wantText(t, command(t, 0, "backup", "--data", "lab", "-o", "b"), "1 runs")
	wantText(t, command(t, 0, "token", "list", "--data", "b"), "alice")

	// What an earlier release left of one has tables, and nothing in them.
	empty, err := store.Open(t.Context(), store.Options{Dir: "empty"})
	must(t, err)
	must(t, empty.Close())
	wantText(t, command(t, 1, "fsck", "--data", "empty"), "a backup that did not finish")
}

func TestAReadOnlyFolderIsReadAndLeftAlone(t *testing.T) {
	old := filepath.Join(t.TempDir(), "a")
	must(t, os.CopyFS(old, os.DirFS("testdata/released/v1/a")))
	t.Chdir(t.TempDir())
	command(t, 0, "open", "--data", "lab")
	command(t, 0, "backup", "--data", "lab", "-o", "backup")
	for _, dir := range []string{"backup", old} {
		must(t, os.Chmod(filepath.Join(dir, store.FileName), 0o400))
		must(t, os.Chmod(dir, 0o500))
		defer os.Chmod(dir, 0o700) //nolint:errcheck // Only so that the folder can be removed.
		before := contentsOf(t, dir)
		wantText(t, command(t, 0, "fsck", "--data", dir), "0 problems")
		command(t, 0, "runs", "--data", dir)
		command(t, 0, "key", "show", "--data", dir)
		wantText(t, command(t, 2, "open", "--data", dir), "read-only")
		restored := filepath.Join(t.TempDir(), "restored")
		command(t, 0, "backup", "--data", dir, "-o", restored)
		command(t, 0, "open", "--data", restored)
		if !maps.Equal(before, contentsOf(t, dir)) {
			t.Errorf("%s was changed", dir)
		}
	}
}

func TestWorkGoesOnAfterARestore(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFiles(t, map[string]string{
		"profile.yaml": "{schema: evidex.profile.v1, id: 'urn:lab:p', system: {model: m}, evidence: [{class: note}]}",
		"policy.yaml":  "{schema: evidex.policy.v1, rules: [{name: r, principals: [local], actions: [a], valid_for: 15m, receipts: [{profile: profile.yaml}]}]}",
		"one.json":     string(noted("", "").GetObservationJson()),
	})
	grant := func() {
		command(t, 0, "policy", "set", "policy.yaml")
		command(t, 0, "cite", "--class", "note", "--stance", "supports", "one.json")
		command(t, 0, "gate", "--profile", "profile.yaml", "--evidence", "2", "--action", "a", "-o", "r.jws")
		command(t, 0, "authorize", "--action", "a", "r.jws")
	}
	submitted := func() any { return evidexJSON[map[string]any](t, "submit", "one.json")[0]["run_id"] }
	t.Setenv("EVIDEX_DATA", "lab")
	grant()
	first := submitted()
	command(t, 0, "backup", "-o", "restored")

	t.Setenv("EVIDEX_DATA", "restored")
	wantText(t, command(t, 0, "journal"), "authorization 4")
	command(t, 2, "execution", "start", "4", "--action", "a") // It may have been used in the original.
	grant()
	command(t, 0, "execution", "start", "4", "--action", "a")
	if second, again := submitted(), submitted(); second == first || again != second {
		t.Errorf("the frozen run is %s, and its successors are %s and %s", first, second, again)
	}
}

func TestRunPaysForNoAnswerThatAFrozenRunWouldLose(t *testing.T) {
	var refuse atomic.Bool
	lab := newModelLab(t, func(w http.ResponseWriter, _ modeltest.Call) bool {
		return refuse.Load() && modeltest.Fail(w, http.StatusServiceUnavailable, "overloaded")
	})
	// The first command cannot reach the model, and leaves its run open.
	refuse.Store(true)
	frozen := lab.run(t.Context(), 3, "--retries", "0").RunID
	restored := filepath.Join(t.TempDir(), "restored")
	command(t, 0, "backup", "-o", restored)
	t.Setenv("EVIDEX_DATA", restored)

	refuse.Store(false)
	paid := len(lab.model.Calls())
	wantText(t, lab.run(t.Context(), 2, "--run", frozen).stderr, "is frozen")
	lab.wantPerfect(lab.run(t.Context(), 0), paid+len(modeltest.Quick().Trials()))
}
