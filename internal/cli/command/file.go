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

	"golang.org/x/term"

	"github.com/evidex-protocol/evidex/internal/base/durable"
)

// Open opens a file to read. The path "-" is standard input.
func (env *Env) Open(path string) (io.ReadCloser, error) {
	if path == "-" {
		return io.NopCloser(env.In), nil
	}
	return os.Open(path)
}

// WriteFile replaces a file only once write has succeeded, so that a failure loses nothing, and never
// an input or a file of a store. The path "-" is standard output.
func (env *Env) WriteFile(path string, write func(io.Writer) error) error {
	if path == "-" {
		if env.JSON {
			return errors.New("--json needs standard output to itself; name a file in place of -")
		}
		return buffered(env.Out, write)
	}
	if err := env.checkOutput(path); err != nil {
		return err
	}
	err := replaceFile(path, write)
	if err == nil {
		env.written = append(env.written, path)
	}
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

// WriteExactFile is WriteFile for content of which no byte may change, such as what is signed. It goes
// to standard output unescaped, and so not to a terminal.
func (env *Env) WriteExactFile(path string, write func(io.Writer) error) error {
	if path != "-" || env.JSON {
		return env.WriteFile(path, write)
	}
	if file, ok := env.ExactOut().(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		return errors.New("this is not for a terminal; name a file in place of -, or redirect the output")
	}
	return buffered(env.ExactOut(), write)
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
	return cmp.Or(os.Rename(temporary, path), durable.SyncFolder(filepath.Dir(path)))
}

func writeTo(path string, flag int, mode fs.FileMode, write func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY|flag, mode)
	if err != nil {
		return err
	}
	if err = buffered(file, write); err == nil && flag&os.O_CREATE != 0 {
		err = file.Sync() // Or a crash after the rename could leave neither the old content nor the new.
	}
	return cmp.Or(err, file.Close())
}

func buffered(w io.Writer, write func(io.Writer) error) error {
	buffer := bufio.NewWriterSize(w, 64<<10)
	return cmp.Or(write(buffer), buffer.Flush())
}
