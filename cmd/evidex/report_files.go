package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/evidex-protocol/evidex/internal/report"
)

type reportFile struct {
	flag, usage string
	write       func(io.Writer, *report.Run) error
}

var reportFiles = []reportFile{
	{"html", "write a self-contained page, with each prompt and answer, to this `file`", report.WriteHTML},
	{"jsonl", "write each trial's result to this JSON Lines `file`", func(w io.Writer, r *report.Run) error { return report.WriteJSONL(w, r) }},
	{"csv", "write each trial's result to this CSV `file`", func(w io.Writer, r *report.Run) error { return report.WriteCSV(w, r) }},
}

func addReportFileFlags(cmd *cobra.Command) {
	for _, file := range reportFiles {
		cmd.Flags().String(file.flag, "", file.usage)
	}
	cmd.Flags().String("eee", "", "write an Every Eval Ever record under this `folder`")
	cmd.Flags().String("organization", "", "with --eee, the `name` of whoever ran the evaluation")
}

// reportDepth returns how much of a run the flags of addReportFlags need.
func reportDepth(cmd *cobra.Command) depth {
	if stringFlag(cmd, "eee") != "" || slices.ContainsFunc(reportFiles, func(f reportFile) bool { return stringFlag(cmd, f.flag) != "" }) {
		return withAnswers
	}
	return figuresOnly
}

func reportFileTakesStdout(cmd *cobra.Command) bool {
	return slices.ContainsFunc(reportFiles, func(f reportFile) bool { return stringFlag(cmd, f.flag) == "-" })
}

// writeReportFiles writes all the files that it can.
func writeReportFiles(cmd *cobra.Command, run *report.Run) error {
	var faults []error
	note := func(flag string, err error) {
		if err != nil {
			faults = append(faults, fmt.Errorf("--%s: %w", flag, err))
		}
	}
	for _, file := range reportFiles {
		if path := stringFlag(cmd, file.flag); path != "" {
			note(file.flag, writeFile(cmd, path, func(w io.Writer) error { return file.write(w, run) }))
		}
	}
	if root := stringFlag(cmd, "eee"); root != "" {
		note("eee", writeEEE(cmd, root, run))
	}
	return errors.Join(faults...)
}

func writeEEE(cmd *cobra.Command, root string, run *report.Run) error {
	name, err := report.WriteEEE(run, report.EEE{
		Time: time.Now(), Version: buildVersion(), Organization: stringFlag(cmd, "organization"),
		Create: func(name string, write func(io.Writer) error) error {
			path := filepath.Join(root, filepath.FromSlash(name))
			if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
				return err
			}
			return writeFile(cmd, path, write)
		},
	})
	if err == nil {
		cmd.PrintErrln("wrote", filepath.Join(root, filepath.FromSlash(name)))
	}
	return err
}
