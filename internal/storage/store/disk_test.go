package store

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// PretendMount puts every folder on such a mount, until the test ends.
func PretendMount(t *testing.T, kind string, options ...string) {
	mountOf = func(string) mount { return mount{kind, options} }
	t.Cleanup(func() { mountOf = systemMountOf })
}

func TestAStoreOnANetworkFileSystemLeavesItsWriteAheadLog(t *testing.T) {
	dir := t.TempDir()
	hasLog := func() bool {
		_, err := os.Stat(filepath.Join(dir, FileName+"-shm"))
		return err == nil
	}
	PretendMount(t, "ext4")
	local, secret := openWithToken(t, dir)
	if !hasLog() {
		t.Fatal("a local store has no write-ahead log")
	}
	_ = local.Close()

	PretendMount(t, "nfs4", "local_lock=none")
	remote, _ := openWithToken(t, dir)
	if _, err := remote.Token(t.Context(), secret); err != nil || hasLog() {
		t.Fatalf("on NFS, the log is in use (%t), or the token is lost: %v", hasLog(), err)
	}

	// The machine that exports the folder sees a local disk.
	PretendMount(t, "ext4")
	openWithToken(t, dir)
	if _, _, err := remote.CreateToken(t.Context(), "bob", time.Time{}); err != nil || hasLog() {
		t.Fatalf("the log is in use again (%t), or: %v", hasLog(), err)
	}
}

func TestAMountWithoutSharedLocksIsRefusedUntouched(t *testing.T) {
	for cause, m := range map[string]mount{"nfs with nolock": {"nfs", []string{"rw", "nolock"}}, "fuse.sshfs": {kind: "fuse.sshfs"}} {
		PretendMount(t, m.kind, m.options...)
		dir := filepath.Join(t.TempDir(), "new", "lab")
		_, err := Open(t.Context(), Options{Dir: dir})
		if _, missing := os.Stat(dir); err == nil || !strings.Contains(err.Error(), cause) || missing == nil {
			t.Errorf("%s: got %v, and for the folder %v", cause, err, missing)
		}
	}
}
