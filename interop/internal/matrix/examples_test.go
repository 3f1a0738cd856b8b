package matrix

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/evidex-protocol/evidex/internal/testkit/testenv"
	"github.com/evidex-protocol/evidex/interop/internal/process"
)

// An example is the blocks of one page that are fenced as "LANGUAGE served", in an empty folder, with
// a server of their own in place of the documented addresses.
type example struct {
	dir    string
	prints []string
}

func newExample(t *testing.T, page, language, file string) example {
	e := example{dir: t.TempDir()}
	run(t, e.dir, evidex(t, "suite", "build", "--quick", "-o", "suite.json")...)
	cmd := exec.Command("evidex", "serve", "--json", "--data", t.TempDir(), "--listen", "127.0.0.1:0", "--http", "127.0.0.1:0")
	output, err := cmd.StdoutPipe()
	check(t, err)
	server, err := process.Start(cmd)
	check(t, err)
	t.Cleanup(server.Stop)
	line, _ := bufio.NewReader(output).ReadBytes('\n')
	var addresses map[string]string
	if json.Unmarshal(line, &addresses) != nil {
		t.Fatal(server.Describe())
	}

	text, err := os.ReadFile(inProject(t, page))
	check(t, err)
	var source string
	for _, block := range regexp.MustCompile("(?s)```"+language+" served\n(.*?)```").FindAllSubmatch(text, -1) {
		source += string(block[1])
	}
	for _, comment := range regexp.MustCompile(`(?:#|//) prints (.*)`).FindAllStringSubmatch(source, -1) {
		e.prints = append(e.prints, comment[1])
	}
	if len(e.prints) == 0 {
		t.Fatalf("%s has no %s example that prints", page, language)
	}
	source = strings.NewReplacer("localhost:7341", addresses["listen"], "localhost:7342", addresses["http"]).Replace(source)
	check(t, os.WriteFile(filepath.Join(e.dir, file), []byte(source), 0o600))
	return e
}

// run wants the command to print, in order, each line that the comments promise.
func (e example) run(t *testing.T, words ...string) {
	t.Helper()
	output := run(t, e.dir, words...)
	rest := "\n" + output
	for _, want := range e.prints {
		_, after, found := strings.Cut(rest, "\n"+want+"\n")
		if !found {
			t.Fatalf("the example does not print %q:\n%s", want, output)
		}
		rest = "\n" + after
	}
}

func only(t *testing.T, pattern string) string {
	t.Helper()
	matches, _ := filepath.Glob(filepath.Join(built, pattern))
	if len(matches) != 1 {
		t.Fatalf("%s matches %v", pattern, matches)
	}
	return matches[0]
}

// The environment gets the newest dependencies, where the other tests have the oldest.
func TestThePythonPackageRunsItsExamples(t *testing.T) {
	t.Parallel()
	need(t, "python3")
	testenv.Tool(t, "git")
	environment := t.TempDir()
	installed := filepath.Join(environment, "bin", "python")
	pip := func(arguments ...string) {
		run(t, environment, append([]string{"python3", "-m", "pip", "--python", installed, "--quiet"}, arguments...)...)
	}
	run(t, environment, "python3", "-m", "venv", "--without-pip", environment)

	build(t, "client/python", "python3", "-m", "build", "--no-isolation", "--outdir", built)
	pip("install", "--no-compile", only(t, "*.whl"))
	e := newExample(t, "docs/clients.md", "python", "example.py")
	e.run(t, installed, "example.py")
	run(t, e.dir, installed, "-c", "import importlib.resources as r; assert (r.files('evidex') / 'py.typed').is_file()")
	pip("uninstall", "--yes", "evidex")

	// The repository is of the working tree, so that what is not yet committed is tested too.
	repository := t.TempDir()
	run(t, repository, "git", "init", "--quiet")
	git := []string{"git", "--git-dir", filepath.Join(repository, ".git"), "--work-tree", ".", "-c", "user.name=test", "-c", "user.email=test@example.org"}
	run(t, testenv.Root(t), append(git, "add", "client/python")...)
	run(t, testenv.Root(t), append(git, "commit", "--quiet", "--no-gpg-sign", "--message", "Test")...)
	pip("install", "git+file://"+repository+"#subdirectory=client/python")
	e.run(t, installed, "example.py") // which also resumes its run
}

func TestTheNPMPackageRunsItsExample(t *testing.T) {
	t.Parallel()
	command := node(t, "example.mjs")
	e := newExample(t, "docs/clients.md", "ts", "example.mts")
	run(t, e.dir, "npm", "install", "--prefix", ".", "--engine-strict", "--no-audit", "--no-fund", only(t, "*.tgz"), "@types/node@20")
	run(t, e.dir, inProject(t, "client/typescript/node_modules/.bin/tsc"), "--strict", "--module", "nodenext", "--types", "node", "example.mts")
	e.run(t, command...)
	run(t, e.dir, "node", "--input-type=module", "--eval", `import { ExchangeService } from "evidex/v1/exchange"`)
}

func TestTheCurlAndGrpcurlExamples(t *testing.T) {
	t.Parallel()
	for _, tool := range []string{"bash", "curl", "jq", "grpcurl"} {
		need(t, tool)
	}
	newExample(t, "docs/http.md", "sh", "example.sh").run(t, "bash", "-euo", "pipefail", "example.sh")
}
