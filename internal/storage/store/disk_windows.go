package store

import (
	"path/filepath"

	"golang.org/x/sys/windows"
)

func systemMountOf(path string) mount {
	root, err := windows.UTF16PtrFromString(filepath.VolumeName(path) + `\`)
	if err != nil || windows.GetDriveType(root) != windows.DRIVE_REMOTE {
		return mount{}
	}
	return mount{kind: "remote"}
}
