package main

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/evidex-protocol/evidex/internal/testkit/modeltest"
	"github.com/evidex-protocol/evidex/internal/testkit/testenv"
)

// eachPage calls test with the path and text of the README and of each page of the manual.
func eachPage(t *testing.T, test func(t *testing.T, path, text string)) {
	root := testenv.Root(t)
	for _, pattern := range []string{"README.md", "docs/*.md", "docs/*/*.md", "client/*/README.md"} {
		paths, _ := filepath.Glob(filepath.Join(root, pattern))
		for _, path := range paths {
			text, err := os.ReadFile(path)
			must(t, err)
			t.Run(strings.TrimPrefix(path, root+string(filepath.Separator)), func(t *testing.T) { test(t, path, string(text)) })
		}
	}
}

// TestDocumentedCommandsRun runs the blocks fenced as "sh run", in order, in one empty folder for each
// page, where docs is linked as in a clone. A mock stands in for the local model. A command must succeed,
// unless a comment after it begins "exits N".
func TestDocumentedCommandsRun(t *testing.T) {
	if testing.Short() {
		t.Skip("the commands are left out of short runs")
	}
	bash := testenv.Tool(t, "bash")
	eachPage(t, func(t *testing.T, _, text string) {
		var script string
		for _, block := range regexp.MustCompile("(?s)```sh run\n(.*?)```").FindAllStringSubmatch(text, -1) {
			script += block[1]
		}
		if script == "" {
			return
		}
		t.Parallel()
		script = strings.ReplaceAll(script, "http://localhost:11434/v1", modeltest.Start(t, modeltest.Quick(), nil).URL)
		script = regexp.MustCompile(`(?m)^(.+?) +# exits (\d).*`).ReplaceAllString(script, `s=0; $1 || s=$$?; test $$s = $2`)
		cmd := exec.Command(bash, "-euxo", "pipefail", "-c", script)
		cmd.Dir = t.TempDir()
		must(t, os.Symlink(filepath.Join(testenv.Root(t), "docs"), filepath.Join(cmd.Dir, "docs")))
		cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + cmd.Dir}
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Errorf("%v\n%s", err, output)
		}
	})
}

// commandLine finds evidex at the start of a line of code, of a substitution or of a code span.
var commandLine = regexp.MustCompile("(?m)(?:^ *(?:\\$ )?|\\$\\(|`)evidex ((?:[^`\n|;)>#&\\\\]|\\\\\n)+)")

// checkCommandLines covers the commands that cannot be run as they stand, such as those that name a host.
func checkCommandLines(t *testing.T, text string) {
	for _, line := range commandLine.FindAllStringSubmatch(text, -1) {
		words := strings.Fields(line[1])
		if end := slices.Index(words, "--"); end >= 0 {
			words = words[:end]
		}
		root := newRootCommand()
		root.InitDefaultCompletionCmd()
		cmd, rest, err := root.Find(words)
		if err != nil || cmd.HasSubCommands() && cmd.Args != nil && len(rest) > 0 && !strings.HasPrefix(rest[0], "-") && cmd.Args(cmd, rest[:1]) != nil {
			t.Errorf("evidex %s: no such command", line[1])
			continue
		}
		cmd.InitDefaultHelpFlag()
		for _, word := range rest {
			if name, _, _ := strings.Cut(word, "="); strings.HasPrefix(name, "--") && cmd.Flag(name[2:]) == nil {
				t.Errorf("evidex %s: no flag %s", line[1], name)
			}
		}
	}
}

func TestDocumentedCommandsAndLinksExist(t *testing.T) {
	eachPage(t, func(t *testing.T, path, text string) {
		checkCommandLines(t, text)
		for _, link := range regexp.MustCompile(`\]\(([\w./-]+)[#)]`).FindAllStringSubmatch(text, -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(path), link[1])); err != nil {
				t.Errorf("a link is broken: %v", err)
			}
		}
	})
}

func eachCommand(parent *cobra.Command, visit func(*cobra.Command)) {
	visit(parent)
	for _, cmd := range parent.Commands() {
		eachCommand(cmd, visit)
	}
}

func TestEveryCommandHasAnExample(t *testing.T) {
	eachCommand(newRootCommand(), func(cmd *cobra.Command) {
		if !strings.Contains(cmd.Example, cmd.CommandPath()) {
			t.Errorf("%s has no example of itself", cmd.CommandPath())
		}
		checkCommandLines(t, cmd.Example)
	})
}

var updateBaseline = flag.Bool("update-baseline", false, "record the present commands and flags as released")

func TestNoReleasedCommandOrFlagIsGone(t *testing.T) {
	const path = "testdata/commands.txt"
	var present []string
	eachCommand(newRootCommand(), func(cmd *cobra.Command) {
		if cmd.Hidden {
			return
		}
		present = append(present, cmd.CommandPath()+"\n")
		cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
			present = append(present, fmt.Sprintf("%s --%s %s\n", cmd.CommandPath(), f.Name, f.Value.Type()))
			if f.Shorthand != "" {
				present = append(present, fmt.Sprintf("%s -%s\n", cmd.CommandPath(), f.Shorthand))
			}
		})
	})
	if *updateBaseline {
		must(t, os.WriteFile(path, []byte(strings.Join(present, "")), 0o644))
	}
	released, err := os.ReadFile(path)
	must(t, err)
	for line := range strings.Lines(string(released)) {
		if !slices.Contains(present, line) {
			t.Errorf("gone or changed: %s", line)
		}
	}
}
