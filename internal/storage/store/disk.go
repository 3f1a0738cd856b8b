package store

import (
	"path/filepath"
	"slices"
	"strings"
)

// A disk is what SQLite may assume of the file system that holds a store.
type disk struct {
	// remote says that other machines may use the same files.
	remote bool
	// unlocked, if not empty, is the type or the option that hides file locks from those machines.
	unlocked string
}

// A mount is a file system, as mount(8) would list it.
type mount struct {
	kind    string
	options []string
}

// mountOf returns the mount of a path that exists and has no links in it. Tests replace it.
var mountOf = systemMountOf

var (
	remoteKinds = []string{"nfs", "nfs4", "cifs", "smb3", "smbfs", "afpfs", "lustre", "gpfs", "beegfs", "ceph", "gfs2", "ocfs2", "panfs", "wekafs", "9p", "virtiofs", "vboxsf", "remote"}
	// unlockedKinds take a lock on part of a file for this machine alone.
	unlockedKinds   = []string{"afs", "webdav", "fuse.sshfs", "fuse.s3fs", "fuse.gcsfuse", "fuse.rclone"}
	unlockedOptions = []string{"nolock", "local_lock=all", "local_lock=posix", "nobrl", "localflock", "noflock", "localflocks"}
)

// diskOf looks at the nearest folder that exists, if the file does not.
func diskOf(path string) disk {
	resolved, err := filepath.EvalSymlinks(path)
	if parent := filepath.Dir(path); err != nil && parent != path {
		return diskOf(parent)
	}
	m := mountOf(resolved)
	if slices.Contains(unlockedKinds, m.kind) {
		return disk{true, m.kind}
	}
	// Nothing says what is behind a FUSE mount, and a rollback journal is safe on a local disk too.
	if !slices.Contains(remoteKinds, m.kind) && !strings.Contains(m.kind, "fuse") {
		return disk{}
	}
	if i := slices.IndexFunc(m.options, func(option string) bool { return slices.Contains(unlockedOptions, option) }); i >= 0 {
		return disk{true, m.kind + " with " + m.options[i]}
	}
	return disk{remote: true}
}
