package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/evidex-protocol/evidex/internal/report"
	"github.com/evidex-protocol/evidex/internal/storage/keyring"
	"github.com/evidex-protocol/evidex/internal/transfer/bundle"
	"github.com/evidex-protocol/evidex/internal/transfer/trust"
	"github.com/evidex-protocol/evidex/internal/transfer/verify"
)

// isBundle reports whether a file starts as a bundle does.
func isBundle(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, int64(len(bundle.Magic))))
	return string(start) == bundle.Magic
}

// verifyFile verifies the bundle at a path, or on standard input for "-".
func verifyFile(cmd *cobra.Command, path string, options verify.Options) (*verify.Verified, error) {
	source := cmd.InOrStdin()
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		source = file
	}
	v, err := verify.Bundle(cmd.Context(), source, options)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return v, nil
}

// soundBundle is verifyFile for a command that builds on the bundle, and so fails unless its
// integrity and its figures are both in order.
func soundBundle(cmd *cobra.Command, path string) (*verify.Verified, error) {
	v, err := verifyFile(cmd, path, verify.Options{})
	switch {
	case errors.Is(err, bundle.ErrDamaged):
		return nil, failure(cmd, err)
	case err != nil:
		return nil, err
	case v.Fault != nil:
		return nil, failure(cmd, fmt.Errorf("%s: %w", path, v.Fault))
	case v.Unchecked != nil:
		return nil, fmt.Errorf("%s: %w", path, v.Unchecked)
	}
	return v, nil
}

// failure explains an outcome that is a finding, and not an inability to run.
func failure(cmd *cobra.Command, err error) error {
	cmd.PrintErrf("evidex: %v\n", err)
	return errFailed
}

// openBundle is openSource for a bundle.
func openBundle(cmd *cobra.Command, path string, d depth) (*report.Run, error) {
	v, err := soundBundle(cmd, path)
	if err != nil {
		return nil, err
	}
	keys, err := trustedKeys(cmd)
	if err != nil {
		return nil, err
	}
	if unknown := untrusted(v, keys); len(unknown) > 0 {
		cmd.PrintErrf("warning: the provenance of %s is not established; see 'evidex verify'\n", path)
	}
	size, _ := cmd.Flags().GetUint64("size")
	if size == 0 && (d == figuresOnly || v.Suite == nil) {
		return &report.Run{Report: v.Report, Suite: v.Suite}, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	parts, err := bundle.Open(file)
	if err == nil {
		_, err = verify.ReadSuite(parts)
	}
	if err != nil {
		return nil, err
	}
	return report.Replay(cmd.Context(), v.Suite, parts.Entries(), size, d == withAnswers)
}

// untrusted returns those of a bundle's keys, the recorder's and the exporter's, that are not trusted.
func untrusted(v *verify.Verified, trusted []string) []string {
	return slices.DeleteFunc(slices.Compact([]string{v.Signer, v.Head.GetExporterKey()}), func(key string) bool { return slices.Contains(trusted, key) })
}

// trustedKeys returns this lab's own key, those that it trusts, and those that --trust adds.
func trustedKeys(cmd *cobra.Command) ([]string, error) {
	dir, err := dataDir(cmd)
	if err != nil {
		return nil, err
	}
	keys, err := trust.Load(filepath.Join(dir, trust.FileName))
	if err != nil {
		return nil, err
	}
	if own, err := keyring.Load(filepath.Join(dir, keyring.FileName)); err == nil {
		keys = append(keys, own.Public())
	}
	given, _ := cmd.Flags().GetStringArray("trust")
	more, err := readKeys(given)
	return append(keys, more...), err
}

// readKeys reads arguments that are each a public key, or a file of them.
func readKeys(args []string) (keys []string, err error) {
	for _, arg := range args {
		invalid := trust.Check(strings.TrimSpace(arg))
		if invalid == nil {
			keys = append(keys, strings.TrimSpace(arg))
			continue
		}
		listed, err := trust.Read(arg)
		if errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("a key names no file, and %w", invalid) // It is not echoed, since it may be private.
		} else if err != nil {
			return nil, err
		} else if len(listed) == 0 {
			return nil, fmt.Errorf("%s holds no key; give the line that 'evidex key show' prints", arg)
		}
		keys = append(keys, listed...)
	}
	return keys, nil
}
