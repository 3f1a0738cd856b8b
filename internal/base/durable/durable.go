// Package durable makes files and folders that a loss of power does not take back.
package durable

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
)

// SyncFolder puts a folder's list of names on disk. It does nothing where that cannot be asked for: on
// Windows, on some network file systems, and in a folder that the user may not list.
func SyncFolder(path string) error {
	folder, err := os.Open(path)
	if err == nil {
		err = errors.Join(folder.Sync(), folder.Close())
	}
	if runtime.GOOS == "windows" || errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.EINVAL) || errors.Is(err, fs.ErrPermission) {
		return nil
	}
	return err
}

// MkdirAll makes a folder and the missing ones above it, for this user alone.
func MkdirAll(path string) error {
	parent := filepath.Dir(filepath.Clean(path))
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) || parent == path {
		return os.MkdirAll(path, 0o700)
	}
	if err := MkdirAll(parent); err != nil {
		return err
	}
	if err := os.MkdirAll(path, 0o700); err != nil {
		return err
	}
	return SyncFolder(parent)
}

// WriteFile makes a file that only this user can read appear whole, or not at all. place gives a
// temporary file the name: os.Rename to replace any file there, or os.Link not to.
func WriteFile(path string, data []byte, place func(from, to string) error) error {
	dir := filepath.Dir(path)
	if err := MkdirAll(dir); err != nil {
		return err
	}
	file, err := os.CreateTemp(dir, filepath.Base(path)+".*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(data)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	if err := place(file.Name(), path); err != nil {
		return err
	}
	return SyncFolder(dir)
}
