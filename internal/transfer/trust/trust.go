// Package trust keeps the public keys of the other labs whose signatures this lab believes, in a
// text file with one key on each line. Trusting a key establishes who recorded a run, and no more.
package trust

import (
	"bufio"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"golang.org/x/mod/sumdb/note"

	"github.com/evidex-protocol/evidex/internal/base/durable"
	"github.com/evidex-protocol/evidex/internal/base/jsonfile"
)

// FileName is the name of the file in a data folder.
const FileName = "trusted.keys"

// Check returns an error unless key is a signed-note verifier key.
func Check(key string) error {
	if strings.HasPrefix(key, "PRIVATE+") {
		return errors.New("this is a private key, which must stay with its owner; ask for the line that 'evidex key show' prints")
	}
	if _, err := note.NewVerifier(key); err != nil {
		return errors.New("this is not a public key; give the line that 'evidex key show' prints, name+hash+base64")
	}
	return nil
}

// Read returns the keys in a file. Blank lines, and lines that start with #, are skipped.
func Read(path string) ([]string, error) {
	lines, err := readLines(path)
	if err != nil {
		return nil, err
	}
	var keys []string
	for i, line := range lines {
		if line == "" || line[0] == '#' {
			continue
		}
		if err := Check(line); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", path, i+1, err)
		}
		keys = append(keys, line)
	}
	return keys, nil
}

// Load is Read for a lab's own file, which lists nobody until it exists.
func Load(path string) ([]string, error) {
	keys, err := Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return keys, err
}

// Update adds and removes keys, and keeps the file's other lines.
func Update(path string, add, remove []string) error {
	lines, err := readLines(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	lines = slices.DeleteFunc(lines, func(line string) bool { return slices.Contains(remove, line) })
	for _, key := range add {
		if !slices.Contains(lines, key) {
			lines = append(lines, key)
		}
	}
	// A running server reads the file at any time, so it is replaced whole.
	return durable.WriteFile(path, []byte(strings.Join(append(lines, ""), "\n")), os.Rename)
}

func readLines(path string) ([]string, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var lines []string
	scanner := bufio.NewScanner(jsonfile.Text(file))
	for scanner.Scan() {
		lines = append(lines, strings.TrimSpace(scanner.Text()))
	}
	if err := scanner.Err(); err != nil {
		return nil, fmt.Errorf("%s is not a list of public keys: %w", path, err)
	}
	return lines, nil
}
