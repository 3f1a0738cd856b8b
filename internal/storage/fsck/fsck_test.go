package fsck_test

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/evidex-protocol/evidex/client"
	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/storage/fsck"
	"github.com/evidex-protocol/evidex/internal/storage/keyring"
	"github.com/evidex-protocol/evidex/internal/storage/store"
	"github.com/evidex-protocol/evidex/internal/testkit/suitetest"
	"github.com/evidex-protocol/evidex/server"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// emptyRuns is more than one page of Check's listing.
const emptyRuns = 40

// filledStore returns a data folder with a suite, the empty runs, and last a run of the suite that has
// two answers and a seal.
func filledStore(t *testing.T) string {
	ctx, dir := t.Context(), t.TempDir()
	s := must(server.Open(ctx, server.Config{DataDir: dir}))
	conn := must(s.Dial("alice"))
	c := client.New(conn, client.Options{})
	for range emptyRuns {
		must(c.OpenRun(ctx, &pb.OpenRunRequest{}))
	}
	ref := must(c.UploadSuite(ctx, []byte(suitetest.Document))).GetRef()
	id := must(c.OpenRun(ctx, &pb.OpenRunRequest{Suite: ref})).GetDeclaration().GetRunId()
	for _, trial := range []string{"prose", "json"} {
		must(c.Submit(ctx, id, &pb.Submission{
			Target:  &pb.Submission_Slot{Slot: &pb.Slot{TrialId: trial}},
			Content: &pb.Submission_Answer{Answer: &pb.Answer{Text: []byte("No view on " + trial)}},
		}))
	}
	must(c.Seal(ctx, id, true))
	must(0, conn.Close())
	must(0, s.Shutdown(ctx))
	return dir
}

// checkAfter checks a copy of a store, after a statement has changed it.
func checkAfter(t *testing.T, original, statement string) fsck.Result {
	t.Helper()
	dir := t.TempDir()
	must(0, os.CopyFS(dir, os.DirFS(original)))
	raw := must(sql.Open("sqlite", filepath.Join(dir, store.FileName)))
	if must(must(raw.ExecContext(t.Context(), statement)).RowsAffected()) == 0 {
		t.Fatalf("%s changes nothing", statement)
	}
	must(0, raw.Close())
	db := must(store.Open(t.Context(), store.Options{Dir: dir}))
	defer db.Close()
	return must(fsck.Check(t.Context(), db))
}

func TestASoundStoreIsCountedWhole(t *testing.T) {
	dir := filledStore(t)
	db := must(store.Open(t.Context(), store.Options{Dir: dir}))
	defer db.Close()
	must(keyring.Rotate(t.Context(), db, filepath.Join(dir, keyring.FileName)))
	got := must(fsck.Check(t.Context(), db))
	if got.Logs != emptyRuns+1 || got.Entries != emptyRuns+4 || got.Checkpoints != emptyRuns+4 || got.Suites != 1 || len(got.Problems) > 0 {
		t.Errorf("got %+v", got)
	}
}

func TestEachKindOfDamageIsFoundAndNamed(t *testing.T) {
	dir := filledStore(t)
	fromEntry2 := func(column string) string {
		return fmt.Sprintf("UPDATE segments SET %s = (SELECT %[1]s FROM segments WHERE first_index = 2) WHERE first_index = 1", column)
	}
	const headSetBack = `UPDATE heads SET size = 3, sealed = 0, frontier = (SELECT frontier FROM segments WHERE first_index = 3),
		checkpoint = (SELECT checkpoint FROM segments WHERE first_index = 2) WHERE size = 4`
	for name, test := range map[string]struct{ statement, want string }{
		"another leaf":       {fromEntry2("leaves"), "entry 1 has changed"},
		"another hash":       {fromEntry2("hashes"), "entry 1 has changed"},
		"another text":       {fromEntry2("texts"), "the text of entry 1"},
		"another slot":       {fromEntry2("marks"), "entry 1 is indexed under another key or slot"},
		"another checkpoint": {fromEntry2("checkpoint"), "first 2 entries do not match"},
		"a row lost":         {"DELETE FROM segments WHERE first_index = 2", "damaged"},
		"the seal undone":    {"UPDATE heads SET sealed = 0 WHERE size = 4", "its head does not describe"},
		"the head set back":  {headSetBack, "past its head"},
		"another entry 0":    {"UPDATE logs SET first_leaf = x'00' WHERE suite_owner <> ''", "entry 0 has changed"},
		"a changed suite":    {"UPDATE suite_chunks SET chunk = x'7b7d'", "does not have that digest"},
	} {
		t.Run(name, func(t *testing.T) {
			got := checkAfter(t, dir, test.statement)
			if len(got.Problems) != 1 || !strings.Contains(got.Problems[0], test.want) || !strings.Contains(got.Problems[0], "of alice") {
				t.Errorf("got %q, want one problem with %q", got.Problems, test.want)
			}
		})
	}
	t.Run("a lost suite", func(t *testing.T) {
		if got := checkAfter(t, dir, "DELETE FROM suite_chunks; DELETE FROM suites"); len(got.Problems) != 1 || !strings.Contains(got.Problems[0], "is missing") {
			t.Errorf("got %q", got.Problems)
		}
	})
	t.Run("another key, which every run reports", func(t *testing.T) {
		got := checkAfter(t, dir, fmt.Sprintf("UPDATE public_keys SET public_key = '%s'", must(keyring.Generate("")).Public()))
		if len(got.Problems) != emptyRuns+1 || !strings.Contains(got.Problems[emptyRuns], "no known key") {
			t.Errorf("got %q", got.Problems)
		}
	})
}
