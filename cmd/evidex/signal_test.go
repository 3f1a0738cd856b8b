//go:build unix

package main

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
)

func TestASignalStopsAnExecutionAndLeavesItsOutcomeUnknown(t *testing.T) {
	for name, c := range map[string]struct {
		trap    string
		signals []syscall.Signal
	}{
		"terminated":         {"", []syscall.Signal{syscall.SIGTERM}},
		"exits with success": {"trap 'exit 0' INT", []syscall.Signal{syscall.SIGINT}},
		"does not listen":    {"trap '' TERM HUP", []syscall.Signal{syscall.SIGTERM, syscall.SIGHUP}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			t.Setenv("EVIDEX_DATA", "lab")
			for path, content := range map[string]string{
				"deploy":       "#!/bin/sh\n" + c.trap + "\n(echo started; sleep 5; echo went on)\n",
				"profile.yaml": "{schema: evidex.profile.v1, id: 'urn:lab:p', system: {model: m}, evidence: [{class: note}]}",
				"policy.yaml":  "{schema: evidex.policy.v1, rules: [{name: r, principals: [local], actions: [./deploy], valid_for: 15m, receipts: [{profile: profile.yaml}]}]}",
			} {
				must(t, os.WriteFile(path, []byte(content), 0o700))
			}
			command(t, 0, "policy", "set", "policy.yaml")
			command(t, 0, "cite", "--class", "note", "--stance", "supports", "deploy")
			command(t, 0, "gate", "--profile", "profile.yaml", "--evidence", "2", "--action", "./deploy", "-o", "r.jws")
			command(t, 0, "authorize", "--action", "./deploy", "r.jws")

			process := exec.Command("evidex", "execution", "run", "4", "--", "./deploy")
			process.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // As under a job runner, it has no terminal.
			pipe, err := process.StdoutPipe()
			must(t, err)
			must(t, process.Start())
			output := bufio.NewReader(pipe)
			_, err = output.ReadString('\n')
			must(t, err)
			for _, s := range c.signals {
				must(t, process.Process.Signal(s))
			}
			rest, err := io.ReadAll(output) // It ends only once every process of the action has.
			must(t, err)
			if _ = process.Wait(); process.ProcessState.ExitCode() != 3 || strings.Contains(string(rest), "went on") {
				t.Errorf("%v, after %q", process.ProcessState, rest)
			}
			wantText(t, command(t, 0, "journal"), "execution 5 unknown")
		})
	}
}
