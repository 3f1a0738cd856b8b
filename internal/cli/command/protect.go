package command

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/evidex-protocol/evidex/internal/storage/keyring"
	"github.com/evidex-protocol/evidex/internal/storage/store"
	"github.com/evidex-protocol/evidex/internal/transfer/trust"
)

// storeFiles names all that a data folder can hold, with the files that SQLite keeps beside its own.
var storeFiles = []string{
	store.FileName, store.FileName + "-wal", store.FileName + "-shm", store.FileName + "-journal",
	store.DatabaseFile, keyring.FileName, trust.FileName,
}

// Reads adds to the command's inputs a file, or a folder with all that is in it. The arguments are
// among them already, and so are the files that flags name.
func (env *Env) Reads(path string) { env.folders = append(env.folders, path) }

// UsesStore protects the files of a data folder even where they are links to other names.
func (env *Env) UsesStore(dir string) { env.stores = append(env.stores, dir) }

// checkOutput refuses a path whose writing would destroy an input, an earlier output, a key or a file
// of any store. It compares files, not names, so that no link or spelling gets past it.
func (env *Env) checkOutput(path string) error {
	target := resolved(path)
	existing, err := os.Stat(path)
	same := func(other string) bool {
		info, otherErr := os.Stat(other)
		return err == nil && otherErr == nil && os.SameFile(existing, info)
	}
	switch {
	case err == nil && !existing.Mode().IsRegular():
		return nil
	case hasStoreName(path) || hasStoreName(target) || env.isStoreFile(target, same):
		return fmt.Errorf("%s is a file of a data folder, and writing it would damage the store; name another file to write", path)
	case err != nil:
		return nil
	case isPrivateKey(path, existing):
		return fmt.Errorf("%s holds a private key; name another file to write", path)
	case slices.ContainsFunc(env.written, same):
		return fmt.Errorf("%s is another of this command's outputs; name a file for each", path)
	case slices.ContainsFunc(env.inputs, same) || env.isStdin(existing):
		return fmt.Errorf("%s is one of this command's inputs; name another file to write", path)
	}
	for _, folder := range env.folders {
		// No command reads a page, so one may be written again beside its inputs.
		if same(folder) || !strings.EqualFold(filepath.Ext(target), ".html") && holds(folder, same) {
			return fmt.Errorf("%s is one of this command's inputs, in %s; name a file outside it", path, folder)
		}
	}
	return nil
}

// resolved follows the links in a path, whose last part need not exist.
func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	} else if dir, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
		path = filepath.Join(dir, filepath.Base(path))
	}
	if absolute, err := filepath.Abs(path); err == nil {
		return absolute
	}
	return path
}

func hasStoreName(path string) bool {
	return slices.Contains(storeFiles, strings.ToLower(filepath.Base(path)))
}

func (env *Env) isStoreFile(target string, same func(string) bool) bool {
	return slices.ContainsFunc(env.stores, func(dir string) bool {
		suffix, beside := strings.CutPrefix(target, resolved(filepath.Join(dir, store.FileName)))
		return beside && hasStoreName(store.FileName+suffix) ||
			slices.ContainsFunc(storeFiles, func(name string) bool { return same(filepath.Join(dir, name)) })
	})
}

// isPrivateKey knows a signing key, which a server's --key can keep under any name, and a key in PEM.
func isPrivateKey(path string, info fs.FileInfo) bool {
	if info.Size() > 8<<10 {
		return false
	}
	content, _ := os.ReadFile(path)
	first, _, _ := bytes.Cut(bytes.TrimLeft(content, "\ufeff \t\r\n"), []byte("\n"))
	return bytes.HasPrefix(first, []byte("PRIVATE+KEY+")) || bytes.HasPrefix(first, []byte("-----BEGIN ")) && bytes.Contains(first, []byte("PRIVATE KEY"))
}

func (env *Env) isStdin(output fs.FileInfo) bool {
	file, ok := env.In.(*os.File)
	if !ok {
		return false
	}
	info, err := file.Stat()
	return err == nil && os.SameFile(info, output)
}

func holds(folder string, same func(string) bool) (found bool) {
	// What cannot be listed cannot be read as an input either.
	_ = filepath.WalkDir(resolved(folder), func(path string, _ fs.DirEntry, _ error) error {
		if found = same(path); found {
			return fs.SkipAll
		}
		return nil
	})
	return found
}
