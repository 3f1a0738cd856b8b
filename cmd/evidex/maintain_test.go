package main

import (
	"crypto/rand"
	"database/sql"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/evidex-protocol/evidex/client"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
	"github.com/evidex-protocol/evidex/internal/storage/store"
	"github.com/evidex-protocol/evidex/internal/testkit/pgtest"
	"github.com/evidex-protocol/evidex/internal/testkit/testenv"
)

func submitNoted(t *testing.T, r *replica, runID, key string) error {
	_, err := r.client.Submit(t.Context(), runID, noted(key, key))
	return err
}

func verified(t *testing.T, r *replica, runID string, earlier client.Checkpoint) (latest client.Checkpoint) {
	t.Helper()
	eventually(t, func() error {
		capabilities, err := r.client.Capabilities(t.Context())
		if err == nil {
			latest, err = r.client.Verify(t.Context(), runID, client.Trust{Keys: capabilities.GetPublicKeys(), Earlier: earlier.Signed})
		}
		return err
	})
	return latest
}

func wantText(t *testing.T, output, want string) {
	t.Helper()
	if !strings.Contains(output, want) {
		t.Errorf("%q is missing from:\n%s", want, output)
	}
}

func TestARestoredBackupCannotForkARun(t *testing.T) {
	dir, copied := t.TempDir(), filepath.Join(t.TempDir(), "backup")
	live := startReplica(t, "--data", dir)
	runID := openBare(t, live.client)
	must(t, submitNoted(t, live, runID, "before"))
	before := verified(t, live, runID, client.Checkpoint{})
	wantText(t, command(t, 0, "backup", "--data", dir, "-o", copied), "1 runs, 2 entries")
	wantText(t, command(t, 2, "backup", "--data", dir, "-o", copied), "is not empty")
	must(t, submitNoted(t, live, runID, "after"))

	restored := startReplica(t, "--data", copied)
	if got := verified(t, restored, runID, before); got != before {
		t.Errorf("restored: %v, want %v", got, before)
	}
	_, sealed := restored.client.Seal(t.Context(), runID, true)
	for _, err := range []error{submitNoted(t, restored, runID, "other"), sealed} {
		if client.ReasonOf(err) != reason.RunSealed {
			t.Errorf("appending to the restored run: %v", err)
		}
	}
	must(t, submitNoted(t, restored, openBare(t, restored.client), "new"))
}

func TestMigrateKeepsEveryCheckpoint(t *testing.T) {
	dir, url := t.TempDir(), pgtest.Start(t).NewURL(t)
	old := startReplica(t, "--data", dir)
	runID := openBare(t, old.client)
	must(t, submitNoted(t, old, runID, "a"))
	first := verified(t, old, runID, client.Checkpoint{})
	must(t, submitNoted(t, old, runID, "b"))
	before := verified(t, old, runID, first)
	wantText(t, command(t, 0, "migrate", "--data", dir, "--database", url), "1 runs, 3 entries, 3 checkpoints")
	if submitNoted(t, old, runID, "c") == nil {
		t.Error("the old server went on with the run")
	}
	wantText(t, command(t, 2, "runs", "--data", dir), "the store has moved")

	a, b := startReplica(t, "--data", dir, "--database", url), startReplica(t, "--data", dir, "--database", url)
	if got := verified(t, a, runID, first); got != before {
		t.Errorf("migrated: %v, want %v", got, before)
	}
	var indexes []uint64
	for entry, err := range a.client.Watch(t.Context(), runID, 2) { // What one replica appends, the other's watch sees.
		must(t, err)
		if indexes = append(indexes, entry.GetIndex()); len(indexes) == 1 {
			must(t, submitNoted(t, b, runID, "b"))
			must(t, submitNoted(t, b, runID, "c"))
			_, err = b.client.Seal(t.Context(), runID, false)
			must(t, err)
		}
	}
	if fmt.Sprint(indexes) != "[2 3 4]" {
		t.Errorf("the watch gave %v", indexes)
	}
	stranger := t.TempDir()
	command(t, 0, "key", "create", "--data", stranger)
	wantText(t, command(t, 2, "serve", "--listen", "127.0.0.1:0", "--data", stranger, "--database", url), "does not list this key")
}

func TestFsckFindsEachKindOfDamage(t *testing.T) {
	for name, damage := range map[string]string{
		"a changed leaf":       `UPDATE segments SET leaves = (SELECT leaves FROM segments WHERE first_index = 1) WHERE first_index = 2`,
		"a changed text":       `UPDATE segments SET texts = (SELECT texts FROM segments WHERE first_index = 1) WHERE first_index = 2`,
		"a changed index":      `UPDATE segments SET marks = (SELECT marks FROM segments WHERE first_index = 1) WHERE first_index = 2`,
		"a changed checkpoint": `UPDATE segments SET checkpoint = (SELECT checkpoint FROM heads) WHERE first_index = 1`,
		"a missing entry":      `DELETE FROM segments WHERE first_index = 1`,
		"a missing last entry": `DELETE FROM segments WHERE first_index = 2`,
		"a missing head":       `DELETE FROM heads`,
		"a head set back": `UPDATE heads SET size = 2, frontier = (SELECT frontier FROM segments WHERE first_index = 2),
			checkpoint = (SELECT checkpoint FROM segments WHERE first_index = 1)`,
		"a changed suite": `INSERT INTO suites VALUES ('local', 'd', 1, 1, 1)`,
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			r := startReplica(t, "--data", dir)
			runID := openBare(t, r.client)
			must(t, submitNoted(t, r, runID, "a"))
			must(t, submitNoted(t, r, runID, "b"))
			command(t, 0, "fsck", "--data", dir)
			db, err := sql.Open("sqlite", filepath.Join(dir, store.FileName))
			must(t, err)
			defer db.Close()
			_, err = db.Exec(damage)
			must(t, err)
			wantText(t, command(t, 1, "fsck", "--data", dir), "1 problems")
		})
	}
}

func TestAFailingWriteIsNotAcknowledgedAndLosesNothing(t *testing.T) {
	testenv.Tool(t, "sh")
	dir := t.TempDir()
	r := startReplica(t, "--data", dir)
	runID := openBare(t, r.client)
	r.kill()
	r.shell = "ulimit -f 4096" // The kernel refuses any write past this many blocks of a file.
	r.start()
	acknowledged := verified(t, r, runID, client.Checkpoint{}).Size
	var err error
	for i := 0; err == nil && i < 5000; i++ {
		var noise strings.Builder
		for noise.Len() < 4000 {
			noise.WriteString(rand.Text())
		}
		if _, err = r.client.Submit(t.Context(), runID, noted(fmt.Sprint(i), noise.String())); err == nil {
			acknowledged++
		}
	}
	if code := status.Code(err); code != codes.Unavailable && code != codes.ResourceExhausted {
		t.Fatalf("after %d entries: %v", acknowledged, err)
	}
	during := verified(t, r, runID, client.Checkpoint{})
	r.kill()
	r.shell = ""
	r.start()
	if after := verified(t, r, runID, during); during.Size != acknowledged || after.Size != acknowledged {
		t.Errorf("%d entries were acknowledged; there were %d, and after a restart %d", acknowledged, during.Size, after.Size)
	}
	must(t, submitNoted(t, r, runID, "more"))
	command(t, 0, "fsck", "--data", dir)
}
