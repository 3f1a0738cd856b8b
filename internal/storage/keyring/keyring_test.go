package keyring_test

import (
	"context"
	"crypto/ed25519"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/evidex-protocol/evidex/internal/protocol/checkpoint"
	"github.com/evidex-protocol/evidex/internal/storage/keyring"
	"github.com/evidex-protocol/evidex/internal/storage/store"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// newStore returns an empty store, and the path of its key file, which does not exist yet.
func newStore(t *testing.T) (*store.DB, string) {
	db := must(store.Open(t.Context(), store.Options{Dir: t.TempDir()}))
	t.Cleanup(func() { _ = db.Close() })
	return db, filepath.Join(t.TempDir(), "keys", keyring.FileName)
}

func wantError(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v, want an error with %q", err, words)
	}
}

func TestTheFirstKeyNamesTheLogAndIsKept(t *testing.T) {
	db, path := newStore(t)
	key := must(keyring.Open(t.Context(), db, path, "lab.example"))
	if identity := must(db.Identity(t.Context())); identity.LogName != "lab.example" || !slices.Equal(identity.PublicKeys, []string{key.Public()}) {
		t.Errorf("the store's identity is %+v", identity)
	}
	if again := must(keyring.Open(t.Context(), db, path, "")); again.Public() != key.Public() {
		t.Error("opening again gave another key")
	}
	if mode := must(os.Stat(path)).Mode().Perm(); mode != 0o600 && runtime.GOOS != "windows" {
		t.Errorf("the key file has mode %o", mode)
	}
	if files := must(os.ReadDir(filepath.Dir(path))); len(files) != 1 {
		t.Errorf("the folder holds %v", files)
	}
	_, err := keyring.Open(t.Context(), db, path, "other.example")
	wantError(t, err, "never changes")
}

func TestServersThatStartTogetherGetOneKey(t *testing.T) {
	db, path := newStore(t)
	opened := make([]string, 8)
	var servers sync.WaitGroup
	for i := range opened {
		servers.Go(func() { opened[i] = must(keyring.Open(t.Context(), db, path, "")).Public() })
	}
	servers.Wait()
	if listed := must(db.Identity(t.Context())).PublicKeys; !slices.Equal(slices.Compact(opened), listed) {
		t.Errorf("the servers have %v, and the store lists %v", opened, listed)
	}
}

func TestALostOrForeignKeyIsNeverReplacedInSilence(t *testing.T) {
	db, path := newStore(t)
	must(keyring.Open(t.Context(), db, path, "lab.example"))
	must(0, os.Remove(path))
	_, err := keyring.Open(t.Context(), db, path, "")
	wantError(t, err, "evidex key rotate")

	foreign := must(keyring.Generate("lab.example"))
	must(0, foreign.Save(path))
	_, openErr := keyring.Open(t.Context(), db, path, "")
	_, rotateErr := keyring.Rotate(t.Context(), db, path)
	saveErr := must(keyring.Generate("")).Save(path)
	if !errors.Is(openErr, keyring.ErrUnlisted) || !errors.Is(rotateErr, keyring.ErrUnlisted) || !errors.Is(saveErr, fs.ErrExist) {
		t.Errorf("open: %v\nrotate: %v\nsave: %v", openErr, rotateErr, saveErr)
	}
	if must(keyring.Load(path)).Public() != foreign.Public() {
		t.Error("the other store's key was overwritten")
	}
}

func TestWhatAnOldKeySignedVerifiesAfterRotation(t *testing.T) {
	db, path := newStore(t)
	_, err := keyring.Rotate(t.Context(), db, path)
	wantError(t, err, "no key to rotate")
	first := must(keyring.Open(t.Context(), db, path, "lab.example"))
	signed := must(checkpoint.Checkpoint{Origin: "lab.example/run", Size: 1}.Sign(first))
	second := must(keyring.Rotate(t.Context(), db, path))
	must(0, os.Remove(path))
	third := must(keyring.Rotate(t.Context(), db, path))

	listed := must(db.Identity(t.Context())).PublicKeys
	if !slices.Equal(listed, []string{third.Public(), second.Public(), first.Public()}) || must(keyring.Open(t.Context(), db, path, "lab.example")).Public() != third.Public() {
		t.Errorf("the store lists %v", listed)
	}
	if _, err := checkpoint.Open(signed, listed...); err != nil {
		t.Error(err)
	}
}

type failingKeys struct{ store.Keys }

func (failingKeys) AddKey(context.Context, store.Identity, string) error { return store.ErrUnavailable }

func TestARotationThatIsNotListedLeavesTheOldKey(t *testing.T) {
	db, path := newStore(t)
	old := must(keyring.Open(t.Context(), db, path, ""))
	if _, err := keyring.Rotate(t.Context(), failingKeys{db}, path); !errors.Is(err, store.ErrUnavailable) {
		t.Errorf("got %v", err)
	}
	if must(keyring.Open(t.Context(), db, path, "")).Public() != old.Public() || len(must(os.ReadDir(filepath.Dir(path)))) != 1 {
		t.Error("the failed rotation left something behind")
	}
}

func TestAKeyFileLoadsAsAnEditorSavesItAndIsNeverEchoed(t *testing.T) {
	key, path := must(keyring.Generate("")), filepath.Join(t.TempDir(), keyring.FileName)
	must(0, key.Save(path))
	line := strings.TrimSpace(string(must(os.ReadFile(path))))
	secret := line[len(line)-30 : len(line)-4]
	must(0, os.WriteFile(path, []byte("\ufeff"+line+"\r\n\r\n"), 0o600))
	if must(keyring.Load(path)).Public() != key.Public() {
		t.Error("a byte order mark and CRLF changed the key")
	}
	for _, content := range []string{"", key.Public(), line[:len(line)-4]} {
		must(0, os.WriteFile(path, []byte(content), 0o600))
		_, err := keyring.Load(path)
		wantError(t, err, "is not a signing key")
		if shown := fmt.Sprintf("%v %v %+v", err, key, key); strings.Contains(shown, secret) {
			t.Errorf("the private key is in %q", shown)
		}
	}
}

func TestOnePublicKeyChecksCheckpointsAndReceipts(t *testing.T) {
	key := must(keyring.Generate("lab.example"))
	name, public, err := keyring.ParsePublic(key.Public())
	if err != nil || name != "lab.example" || !ed25519.Verify(public, []byte("receipt"), ed25519.Sign(key.Ed25519(), []byte("receipt"))) {
		t.Errorf("got %s, %x, %v", name, public, err)
	}
	for _, name := range []string{"two words", "a+b", "bell\a"} {
		_, err := keyring.Generate(name)
		wantError(t, err, "cannot name a log")
	}
}
