package command

import (
	"bufio"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// Open opens a file to read. The path "-" is standard input.
func (env *Env) Open(path string) (io.ReadCloser, error) {
	if path == "-" {
		return io.NopCloser(env.In), nil
	}
	return os.Open(path)
}

// WriteFile replaces a file only once write has succeeded, so that a failure loses nothing. The path
// "-" is standard output.
func (env *Env) WriteFile(path string, write func(io.Writer) error) error {
	if path == "-" {
		if env.JSON {
			return errors.New("--json needs standard output to itself; name a file in place of -")
		}
		return buffered(env.Out, write)
	}
	if env.isInput(path) {
		return fmt.Errorf("%s is one of this command's inputs; name another file to write", path)
	}
	err := replaceFile(path, write)
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("cannot write %s: %w", path, cause.Err)
	}
	return err
}

// WriteJSONFile is WriteFile for content that is JSON, and so may go to standard output under --json.
func (env *Env) WriteJSONFile(path string, write func(io.Writer) error) error {
	if path == "-" {
		return buffered(env.Out, write)
	}
	return env.WriteFile(path, write)
}

func (env *Env) isInput(path string) bool {
	output, err := os.Stat(path)
	return err == nil && output.Mode().IsRegular() && slices.ContainsFunc(env.inputs, func(name string) bool {
		input, err := os.Stat(name)
		return err == nil && os.SameFile(input, output)
	})
}

func replaceFile(path string, write func(io.Writer) error) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	mode := fs.FileMode(0o666)
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return writeTo(path, 0, 0, write) // A device or a pipe must not be replaced.
	} else if err == nil {
		mode = info.Mode().Perm()
	}
	temporary := filepath.Join(filepath.Dir(path), ".evidex-"+rand.Text())
	defer os.Remove(temporary)
	if err := writeTo(temporary, os.O_CREATE|os.O_EXCL, mode, write); err != nil {
		return err
	}
	return os.Rename(temporary, path)
}

func writeTo(path string, flag int, mode fs.FileMode, write func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY|flag, mode)
	if err != nil {
		return err
	}
	return cmp.Or(buffered(file, write), file.Close())
}

func buffered(w io.Writer, write func(io.Writer) error) error {
	buffer := bufio.NewWriterSize(w, 64<<10)
	return cmp.Or(write(buffer), buffer.Flush())
}
