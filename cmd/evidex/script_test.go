package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/evidex-protocol/evidex/internal/testkit/testenv"
)

// programs are those that tests can start by name.
var programs = map[string]func(){"evidex": main}

func TestMain(m *testing.M) { testscript.Main(m, programs) }

// TestScripts runs testdata/script. $ROOT is the project, and the default store lies under $WORK.
func TestScripts(t *testing.T) {
	root := testenv.Root(t)
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join("testdata", "script"),
		Setup: func(env *testscript.Env) error {
			env.Setenv("ROOT", root)
			env.Setenv("HOME", filepath.Join(env.WorkDir, ".home"))
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			env.Values[serversKey{}] = map[string]*exec.Cmd{}
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status": statusCommand, "jsonenv": jsonenvCommand, "serve": serveCommand, "crash": crashCommand,
			"expand": expandCommand, "prefix": prefixCommand,
		},
	})
}

// status N ARGS... runs evidex, and wants it to exit with N.
func statusCommand(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	if err := ts.Exec("evidex", args[1:]...); err != nil {
		got = -1
		_, _ = fmt.Sscanf(err.Error(), "exit status %d", &got)
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}

// jsonenv NAME PATH sets a variable to a member, such as run.size, of the first line of standard output.
func jsonenvCommand(ts *testscript.TestScript, _ bool, args []string) {
	line, _, _ := strings.Cut(ts.ReadFile("stdout"), "\n")
	var value any
	ts.Check(json.Unmarshal([]byte(line), &value))
	for name := range strings.SplitSeq(args[1], ".") {
		object, _ := value.(map[string]any)
		if value = object[name]; value == nil {
			ts.Fatalf("the output has no %s", args[1])
		}
	}
	ts.Setenv(args[0], fmt.Sprint(value))
}

// prefix NAME TEXT N sets a variable to the first N bytes of a text.
func prefixCommand(ts *testscript.TestScript, _ bool, args []string) {
	n, err := strconv.Atoi(args[2])
	ts.Check(err)
	ts.Setenv(args[0], args[1][:n])
}

// expand FILE replaces the variables in a file.
func expandCommand(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(os.Expand(ts.ReadFile(args[0]), ts.Getenv)), 0o600))
}

type serversKey struct{}

// serve NAME ARGS... starts `evidex serve` on a free port, and sets $NAME to its address.
func serveCommand(ts *testscript.TestScript, _ bool, args []string) {
	cmd := exec.Command("evidex", append([]string{"serve", "--listen", "127.0.0.1:0"}, args[1:]...)...)
	cmd.Dir, cmd.Env = ts.MkAbs("."), append(os.Environ(), "HOME="+ts.Getenv("HOME"))
	output, err := cmd.StdoutPipe()
	ts.Check(err)
	cmd.Stderr = cmd.Stdout
	ts.Check(cmd.Start())
	ts.Defer(func() { crash(cmd) })
	ts.Value(serversKey{}).(map[string]*exec.Cmd)[args[0]] = cmd
	for lines := bufio.NewScanner(output); lines.Scan(); {
		ts.Logf("%s", lines.Text())
		if address := regexp.MustCompile(`127\.0\.0\.1:[1-9]\d*`).FindString(lines.Text()); address != "" {
			go func() { _, _ = io.Copy(io.Discard, output) }()
			ts.Setenv(args[0], address)
			return
		}
	}
	ts.Fatalf("the server ended without listening")
}

// crash NAME kills that server, with no chance to tidy up.
func crashCommand(ts *testscript.TestScript, _ bool, args []string) {
	crash(ts.Value(serversKey{}).(map[string]*exec.Cmd)[args[0]])
}

func crash(cmd *exec.Cmd) {
	_ = cmd.Process.Kill()
	_ = cmd.Wait()
}
