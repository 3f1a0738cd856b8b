package catalog

import (
	"strings"
	"testing"
	"testing/fstest"
)

func TestMistakesInACaseFile(t *testing.T) {
	const head = "levels: [{name: l}]\nlevel: l\ncases:\n- "
	for text, want := range map[string]string{
		`{name: a, requires: [X-1], steps: [{call: GetRun, wants: {}}]}`:    "wants not found",
		`{name: a, requires: [X-1], steps: [{call: Run}]}`:                  "no RPC named Run",
		`{name: a, requires: [X-1], steps: [{use: m}]}`:                     "no macro is named m",
		`{name: a, requires: [X-1], steps: [{want: {}}]}`:                   "exactly one of",
		`{name: a, requires: [X-1], level: m, steps: [{call: GetRun}]}`:     `level is named "m"`,
		`{name: a, steps: [{call: GetRun}]}`:                                "cites no requirement",
		`{name: a, requires: [X-1], versions: {judge: 2}, json: "{}"}`:      "no algorithm is named judge",
		`{name: a, requires: [X-1], json: "{}"}`:                            "needs steps",
		"&a {name: a, requires: [X-1], steps: [{call: GetRun}]}\n- *a":      "a name of its own",
		`{name: a, requires: [X-1], steps: [{value: 1, error: NOT_FOUND}]}`: "take an error",
	} {
		_, err := Read(fstest.MapFS{"f/f.yaml": {Data: []byte(head + text)}})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}
