package casefile_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/evidex-protocol/evidex/internal/preservation/casefile"
	"github.com/evidex-protocol/evidex/internal/testkit/suitetest"
)

const inYAML = `# A request is not a grant.
scenario_id: c
title: 2026-01-05
sources:
  - &ledger
    id: ledger
    trusted: true
invariants:
  - id: may_write
    value: false
    epistemic_status: known
    provenance:
      - ledger
    authority: {source_id: ledger}
decision_rules:
  - id: r
    decision: no
`

const inJSON = `{
  "scenario_id": "c", "title": "2026-01-05",
  "sources": [{"id": "ledger", "trusted": true}],
  "invariants": [
    {"id": "may_write", "value": false, "epistemic_status": "known",
     "provenance": ["ledger"], "authority": {"source_id": "ledger"}}
  ],
  "decision_rules": [{"id": "r", "decision": "no"}]
}`

func TestEveryWayOfSavingACaseReadsAlike(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(inYAML)
	var want string
	for _, file := range [][2]string{
		{"c.json", inJSON}, {"c.JSON", "\uFEFF" + inJSON + "\n\n"}, {"c.json", "[" + inJSON + "]"}, {"c.txt", inJSON},
		{"c.yaml", inYAML}, {"c.yml", "---\n" + strings.ReplaceAll(inYAML, "\n", "\r\n")}, {"c.yaml", utf16},
	} {
		set, err := casefile.Parse(file[0], strings.NewReader(file[1]))
		if err != nil {
			t.Fatalf("%q: %v", file[1], err)
		}
		got, _ := json.Marshal(set.Cases)
		if want == "" {
			want = string(got)
		}
		if string(got) != want || len(set.Cases) != 1 || set.Warnings != nil {
			t.Errorf("%q gives %s and %v", file[1], got, set.Warnings)
		}
	}
}

func TestFaultsNameFileLineAndField(t *testing.T) {
	for _, test := range []struct{ name, content, from, to, want string }{
		{"c.yaml", inYAML, "      - ledger", "      - ledger\n      - nobody", "c.yaml:14: invariants[0].provenance[1]: "},
		{"c.yaml", inYAML, "trusted: true", "trusted: yes", "c.yaml:7: sources[0].trusted: must be true or false"},
		{"c.yaml", inYAML, "    value: false\n", "", "c.yaml:9: invariants[0].value: a known invariant needs a value"},
		{"c.yaml", inYAML, "decision: no", "verdict: no", "c.yaml:17: decision_rules[0].verdict: is an unknown member"},
		{"c.yaml", inYAML, "title:", "scenario_id:", "c.yaml:3: scenario_id: duplicate object member name"},
		{"c.json", inJSON, `"source_id": "ledger"`, `"source_id": "other"`, "c.json:6: invariants[0].authority.source_id: "},
		{"c.json", inJSON, `"value": false`, `"value": false, "value": true`, "c.json:5: invariants[0].value: duplicate"},
		{"c.json", inJSON, `"no"}]`, `"no"},]`, "c.json:8: "},
		{"c.json", "[" + inJSON + ",\n" + inJSON + "]", "", "", `c.json:11: [1].scenario_id: "c" is also a case in c.json`},
		{"c.yaml", "Just some notes.", "", "", "c.yaml:1: the file must be an object"},
		{"c.json", " \n", "", "", "c.json: the file is empty"},
	} {
		_, err := casefile.Parse(test.name, strings.NewReader(strings.Replace(test.content, test.from, test.to, 1)))
		if err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("got %v, want %s…", err, test.want)
		}
	}
}

func TestCredentialsAreFlaggedButNotRepeated(t *testing.T) {
	key, password := "AKIA"+"Q7RZ2M4XW9TB6KDN", "x7Kq9mZp2Lw8Vt4R"
	set, err := casefile.Parse("c.yaml", strings.NewReader(inYAML+"notes: [fine, the key is "+key+"]\ncanonical_state:\n  password: "+password))
	if err != nil {
		t.Fatal(err)
	}
	got := strings.Join(set.Warnings, "\n")
	if !regexp.MustCompile(`^c.yaml:18: notes\[1\]: .*\nc.yaml:20: canonical_state.password: .*$`).MatchString(got) || strings.Contains(got, key) || strings.Contains(got, password) {
		t.Errorf("got:\n%s", got)
	}
}

func folder(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, content := range files {
		if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

func TestFolders(t *testing.T) {
	folder(t, map[string]string{
		"cases/a.json": inJSON, "cases/more/B.YML": strings.Replace(inYAML, "id: c", "id: d", 1),
		"cases/._a.json": "\x00", "cases/.old/a.json": inJSON, "cases/README.md": "Notes.",
		"cases/plan.json": `{"schema": "unison.empirical.plan.v1"}`, "cases/suite.json": `{"schema_version": "evidex.suite.v1"}`,
		"bad/1.json": "{}", "bad/2.json": inJSON, "empty/README.md": "",
	})
	set, err := casefile.Read("cases", "./cases/a.json")
	if err != nil {
		t.Fatal(err)
	}
	var ids []string
	for _, c := range set.Cases {
		ids = append(ids, c.ScenarioID)
	}
	if diff := cmp.Diff([]string{"c", "d"}, ids); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	for paths, want := range map[string]string{
		"cases bad":       `^bad.1.json:1: scenario_id: is missing.*\nbad.2.json:2: scenario_id: "c" is also a case in cases.a.json`,
		"cases/plan.json": "give it with --plan",
		"empty":           "there is no case here",
		"nowhere":         "nowhere",
	} {
		if _, err := casefile.Read(strings.Fields(paths)...); err == nil || !regexp.MustCompile(want).MatchString(err.Error()) {
			t.Errorf("%s: got %v, want %s", paths, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(inYAML)
	f.Add("[" + inJSON + "]")
	f.Fuzz(func(t *testing.T, content string) {
		set, err := casefile.Parse("c.yaml", strings.NewReader(content))
		if err != nil {
			if !strings.HasPrefix(err.Error(), "c.yaml:") {
				t.Fatalf("the error does not name the file: %v", err)
			}
			return
		}
		written, err := json.Marshal(set.Cases)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := casefile.Parse("c.json", strings.NewReader(string(written))); err != nil {
			t.Fatalf("%v in %s", err, written)
		}
	})
}

func TestAFaultInASuiteOrPlanNamesItsLine(t *testing.T) {
	folder(t, map[string]string{
		"suite.json": "\uFEFF" + strings.Replace(suitetest.Document, `"source_id": "login"`, `"source_id": "nobody"`, 1),
		"plan.json": `{"schema": "unison.empirical.plan.v1", "items": [
			{"plan_id": "a", "suite": "U05", "scenario_id": "denied", "representation": "prose", "mutation": "missing",
			 "invariant_id": "nothing"}]}`,
	})
	if _, err := casefile.ReadSuite("suite.json"); err == nil || !strings.HasPrefix(err.Error(), "suite.json:12: cases[0].invariants[0].authority.source_id: ") {
		t.Errorf("got %v", err)
	}
	if _, err := casefile.ReadPlan("plan.json", suitetest.Small(t).Cases()); err == nil || !strings.HasPrefix(err.Error(), "plan.json:3: items[0].invariant_id: ") {
		t.Errorf("got %v", err)
	}
}

func TestASlipThatWouldChangeTheRightAnswerIsRefused(t *testing.T) {
	for _, test := range []struct{ invariant, condition, want string }{
		{"value: false", "value: no", `c.yaml:4: decision_rules[0].conditions[0].value: this is the string "no", and i is the boolean false`},
		{"value: off", "value: false", "can never hold"},
		{"value: true", "value: 1", "can never hold"},
		{"value: 3", "value: '3'", "can never hold"},
		{"value: '1.10'", "value: 1.10", "can never hold"},
		{"value: 3", "value: ", "c.yaml:4: decision_rules[0].conditions[0].value: this is blank"},
		{"value: 3, required: ", "value: 3", "c.yaml:3: invariants[0].required: this is blank"},
		{"value: false, claims: [{source: s, value: No}]", "value: false", "c.yaml:3: invariants[0].claims[0].value: "},
		{"value: no", "value: yes", "<nil>"},
		{"value: 3, description: ", "value: unlimited", "<nil>"},
		{"value: 3", "value: null", "<nil>"},
	} {
		_, err := casefile.Parse("c.yaml", strings.NewReader(fmt.Sprintf(`scenario_id: c
sources: [{id: s, trusted: true}]
invariants: [{id: i, %s, epistemic_status: known, authority: {source_id: s}}]
decision_rules: [{id: stop, decision: stop, conditions: [{invariant_id: i, %s}]}, {id: go, decision: go}]`, test.invariant, test.condition)))
		if !strings.Contains(fmt.Sprint(err), test.want) {
			t.Errorf("%+v: got %v", test, err)
		}
	}
}
