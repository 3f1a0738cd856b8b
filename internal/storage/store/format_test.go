package store

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"
	"time"
)

// withNextFormat returns the migrations of a later release.
func withNextFormat(t *testing.T, statements string) fs.FS {
	files := fstest.MapFS{"migrations/99999_next.sql": {Data: []byte("-- +goose Up\n" + statements)}}
	names, _ := fs.Glob(migrations, "migrations/*")
	for _, name := range names {
		data, err := migrations.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		files[name] = &fstest.MapFile{Data: data}
	}
	return files
}

func openWithToken(t *testing.T, dir string) (*DB, string) {
	db, err := Open(t.Context(), Options{Dir: dir})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	_, secret, err := db.CreateToken(t.Context(), "alice", time.Time{})
	if err != nil {
		t.Fatal(err)
	}
	return db, secret
}

func TestAnUpgradeKeepsTheDataAndIsThenRefusedUntouched(t *testing.T) {
	dir := t.TempDir()
	db, secret := openWithToken(t, dir)
	if err := db.upgrade(t.Context(), withNextFormat(t, `ALTER TABLE tokens ADD COLUMN note TEXT;`), true); err != nil {
		t.Fatal(err)
	}
	if token, err := db.Token(t.Context(), secret); err != nil || token.Principal != "alice" {
		t.Fatalf("after the upgrade: %v, %v", token, err)
	}
	_ = db.Close()
	before, _ := os.ReadFile(filepath.Join(dir, FileName))
	if _, err := Open(t.Context(), Options{Dir: dir}); !errors.Is(err, ErrNewerFormat) {
		t.Fatalf("got %v, want a newer format", err)
	}
	if after, _ := os.ReadFile(filepath.Join(dir, FileName)); len(before) == 0 || !bytes.Equal(before, after) {
		t.Error("the refused store was changed")
	}
	if bytes.Contains(before, []byte(secret)) {
		t.Error("the store holds a token, and not only its hash")
	}
}

func TestAFailedUpgradeChangesNothing(t *testing.T) {
	db, secret := openWithToken(t, t.TempDir())
	if db.upgrade(t.Context(), withNextFormat(t, `DELETE FROM tokens; INSERT INTO log_identity VALUES (2, '', '');`), true) == nil {
		t.Fatal("a migration that breaks a constraint succeeded")
	}
	format, _ := db.Format(t.Context())
	if _, err := db.Token(t.Context(), secret); err != nil || format != 2 {
		t.Errorf("the format is %d, and the token: %v", format, err)
	}
}

func TestAFullDatabaseRefusesWholeAndRecovers(t *testing.T) {
	db, _ := openWithToken(t, t.TempDir())
	put := func(pages string) error {
		if _, err := db.writer.ExecContext(t.Context(), `PRAGMA max_page_count = `+pages); err != nil {
			t.Fatal(err)
		}
		return db.PutSuite(t.Context(), Suite{Owner: "alice", Digest: "d", Bytes: 3 << 20}, func() (io.Reader, error) {
			return bytes.NewReader(make([]byte, 3<<20)), nil
		})
	}
	if err := put("128"); !errors.Is(err, ErrFull) {
		t.Fatalf("got %v, want a full disk", err)
	}
	if suites, err := db.AllSuites(t.Context()); err != nil || len(suites) > 0 {
		t.Fatalf("left behind: %v, %v", suites, err)
	}
	if err := put("100000"); err != nil {
		t.Fatal(err)
	}
}
