package store

import "golang.org/x/sys/unix"

func systemMountOf(path string) mount {
	var info unix.Statfs_t
	if unix.Statfs(path, &info) != nil {
		return mount{}
	}
	return mount{kind: unix.ByteSliceToString(info.Fstypename[:])}
}
