package store

import "testing"

func TestFindMount(t *testing.T) {
	const table = `/dev/vda / ext4 rw 0 0
auto.home /home autofs rw 0 0
files:/home /home nfs4 rw,local_lock=none 0 0
tmpfs /home/a\040b/fast tmpfs rw 0 0
`
	for path, want := range map[string]string{"/": "ext4", "/homework": "ext4", "/home": "nfs4", "/home/a b/lab": "nfs4", "/home/a b/fast/lab": "tmpfs"} {
		if got := findMount(table, path).kind; got != want {
			t.Errorf("%s is on %q, want %s", path, got, want)
		}
	}
	if got := systemMountOf("/proc/self").kind; got != "proc" {
		t.Errorf("/proc/self is on %q", got)
	}
}
