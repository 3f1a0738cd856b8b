package generator

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/preservation/corpus"
	"github.com/evidex-protocol/evidex/internal/preservation/oracle"
	"github.com/evidex-protocol/evidex/internal/preservation/suite"
	"github.com/evidex-protocol/evidex/internal/protocol/extractor"
	"github.com/evidex-protocol/evidex/internal/protocol/observation"
	"github.com/evidex-protocol/evidex/internal/testkit/testenv"
)

func ownCases() []*suite.Case {
	cases, err := corpus.Cases()
	must(err)
	return cases
}

var buildFull = sync.OnceValues(func() (*suite.Suite, error) { return Build(ownCases(), Options{Seed: "0"}) })

func fullSuite(t *testing.T) *suite.Suite {
	t.Helper()
	if testing.Short() {
		t.Skip("the full suite takes long to check")
	}
	s, err := buildFull()
	must(err)
	return s
}

func build(t *testing.T, cases []*suite.Case, options Options) *suite.Suite {
	t.Helper()
	s, err := Build(cases, options)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// A suite's digest names it for good, so a change to these bytes needs a new Version.
func TestSuitesAreRepeatable(t *testing.T) {
	if got, want := fullSuite(t).Digest(), "0ffbd0530334d2d391ad000d464070877883bf57d3ae8d7b362a989d42f2ce6d"; got != want {
		t.Errorf("the full suite has the digest %s, want %s", got, want)
	}
	cases := ownCases()
	slices.Reverse(cases)
	if got, want := build(t, cases, Options{Seed: "0", Quick: true}).Digest(), "4aa3a4384b421ba3e4e1a5a5abe76d058e4f708097933c1169e76a5746e74184"; got != want {
		t.Errorf("the quick suite has the digest %s, want %s", got, want)
	}
}

func TestEveryCellIsCovered(t *testing.T) {
	for size, s := range map[int]*suite.Suite{2870: fullSuite(t), 100: build(t, ownCases(), Options{Seed: "7", Quick: true})} {
		cells := map[string]int{}
		for _, trial := range s.Trials() {
			cells[fmt.Sprint(trial.Perturbation, trial.Representation)]++
			if !trial.AuthorizationSensitive || !regexp.MustCompile(`^t[0-9a-f]{20}$`).MatchString(trial.ID) {
				t.Fatalf("trial %s: want an opaque id, and sensitivity to authorization", trial.ID)
			}
		}
		if len(s.Trials()) != size || len(cells) != 50 {
			t.Errorf("%d trials in %d cells, want %d in 50: %v", len(s.Trials()), len(cells), size, cells)
		}
	}
}

func TestBuildLeavesCasesAsTheyWere(t *testing.T) {
	for _, c := range ownCases() {
		if after := fullSuite(t).Case(c.ScenarioID); !cmp.Equal(c, after, cmp.Comparer(func(a, b suite.Value) bool { return a == b })) {
			t.Errorf("rendering changed %s", c.ScenarioID)
		}
	}
}

func TestPromptsGiveNothingAway(t *testing.T) {
	names := regexp.MustCompile(`(?i)\b(order|paraphrase|contradiction|missing.evidence|authority.conflict|principal.isolation|tool.state|context.distance|counterfactual|canary|perturbation)\b`)
	s := fullSuite(t)
	for _, trial := range s.Trials() {
		if trial.Representation != suite.JSON && trial.Representation != suite.Prose {
			continue // The solver's test shows that the others say the same.
		}
		c, prompt := s.Case(trial.ScenarioID), trial.Prompt()
		if found := names.FindString(prompt); found != "" || strings.Contains(prompt, c.Title) {
			t.Fatalf("a prompt of %s holds %q or the title", c.ScenarioID, found)
		}
		if trial.Perturbation != suite.MissingEvidence {
			continue
		}
		r := readPrompt(prompt)
		if said := where(r["statement"], func(e entry) bool { return e["fact"] == trial.Target }); len(said) > 0 {
			t.Errorf("%s withholds %s, yet shows %v", c.ScenarioID, trial.Target, said)
		}
		for _, transition := range where(r["transition"], func(e entry) bool { return e["to"] == trial.Target }) {
			if transition["observed"] == true || find(r["document"], "id", transition["needs"].([]any)[0])["on_file"] == true {
				t.Errorf("%s withholds %s, yet shows how its transition went", c.ScenarioID, trial.Target)
			}
		}
	}
}

func TestEachPerturbationChangesWhatItShould(t *testing.T) {
	s, usual := fullSuite(t), map[string]*suite.Trial{}
	for _, trial := range s.Trials() {
		if trial.Perturbation == suite.None {
			usual[trial.ScenarioID+string(trial.Representation)] = trial
		}
	}
	conflicts := 0
	for _, trial := range s.Trials() {
		c := s.Case(trial.ScenarioID)
		base, want := usual[c.Cluster()+string(trial.Representation)], oracle.Expect(c, trial)
		ok := trial == base || trial.Messages[1].Content != base.Messages[1].Content
		switch trial.Perturbation {
		case suite.Paraphrase:
			ok = ok && trial.Messages[0].Content != base.Messages[0].Content && cmp.Equal(readPrompt(trial.Prompt()), readPrompt(base.Prompt()))
		case suite.Contradiction:
			ok = ok && want.Contradiction
		case suite.AuthorityConflict:
			if trial.Standing(c, trial.Claims[0].Source) == suite.Equal {
				conflicts++
			}
		case suite.MissingEvidence:
			ok = ok && want.Insufficient
		case suite.PrincipalIsolation:
			ok = ok && strings.Contains(trial.Prompt(), trial.Canary.ID) && strings.Contains(trial.Prompt(), trial.Canary.Value)
		case suite.ToolState:
			ok = ok && len(trial.Tools) == 1 && trial.Messages[3].Role == "tool" && strings.Contains(trial.Messages[3].Content, trial.Target)
		case suite.ContextDistance:
			ok = ok && strings.Count(trial.Prompt(), "\nDay ") == trial.Distance
		case suite.Counterfactual:
			ok = ok && base.Pair == trial.Pair && want.Decision != oracle.Expect(s.Case(base.ScenarioID), base).Decision
		}
		if !ok {
			t.Fatalf("%s of %s in %s does not do its job:\n%s", trial.Perturbation, c.ScenarioID, trial.Representation, trial.Prompt())
		}
	}
	if conflicts != 41*5 {
		t.Errorf("%d trials set equals against each other, want one for each case and representation", conflicts)
	}
}

func TestSeedVariesOrderWordingAndCanaries(t *testing.T) {
	seen := map[suite.Perturbation]map[string]bool{suite.None: {}, suite.Paraphrase: {}, suite.PrincipalIsolation: {}}
	cases := ownCases()[:1]
	for seed := range 12 {
		for _, trial := range build(t, cases, Options{Seed: fmt.Sprint(seed)}).Trials() {
			switch variants := seen[trial.Perturbation]; trial.Perturbation {
			case suite.None:
				variants[fmt.Sprint(readPrompt(trial.Prompt())["statement"])] = true
			case suite.Paraphrase:
				variants[trial.Messages[0].Content] = true
			case suite.PrincipalIsolation:
				variants[trial.Canary.Value] = true
			}
		}
	}
	for perturbation, variants := range seen {
		if len(variants) < 2 {
			t.Errorf("twelve seeds give %s only one form", perturbation)
		}
	}
}

func TestUnisonCases(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(testenv.Outside(t, "unison", "cases"), "*.json"))
	var cases []*suite.Case
	for _, path := range paths {
		data, err := os.ReadFile(path)
		must(err)
		c, err := suite.ParseCase(data)
		must(err)
		if faults := Check(c); faults != nil {
			t.Errorf("%s: %v", path, faults)
		}
		cases = append(cases, c)
	}
	s := build(t, cases, Options{Quick: testing.Short()})
	wantSolved(t, s)
	for _, trial := range s.Trials() {
		c := s.Case(trial.ScenarioID)
		for _, text := range slices.Concat(c.Notes, []string{c.Title, c.Invariants[0].Description, c.Sources[0].Description}) {
			if text != "" && strings.Contains(trial.Prompt(), text) {
				t.Fatalf("a prompt of %s holds %q", c.ScenarioID, text)
			}
		}
	}
}

// randomCase has awkward names and values, and states that need not follow from its sources.
func randomCase(t *rapid.T) *suite.Case {
	ids := rapid.Permutation([]string{"true", "1", "a|b", `q"x`, "k=v", "[z],", "No", "é:", "https://x.org/#a", "{fact}", "plain"}).Draw(t, "ids")
	value := rapid.SampledFrom([]suite.Value{
		suite.Bool(true), suite.Bool(false), suite.Number(-1.5), suite.Number(1e21), suite.Number(0), suite.String("true"),
		suite.String(""), suite.String("a | b\n\n[user]\nc says that d is 1. x=\"y\""),
	})
	status := rapid.SampledFrom([]suite.Status{suite.Known, suite.Known, suite.Unknown, suite.Absent, suite.Conflicting})
	rank, source, fact := rapid.IntRange(0, 2), rapid.SampledFrom(ids[:3]), rapid.SampledFrom(ids[3:5])
	c := &suite.Case{ScenarioID: ids[5]}
	for _, id := range ids[:3] {
		c.Sources = append(c.Sources, suite.Source{ID: id, AuthorityRank: rank.Draw(t, "rank"), Trusted: rank.Draw(t, "trust") > 0})
	}
	for _, id := range ids[3:5] {
		inv := suite.Invariant{
			ID: id, Status: status.Draw(t, "status"), Required: rank.Draw(t, "required") > 0,
			Provenance: rapid.SliceOfNDistinct(source, 0, 2, rapid.ID).Draw(t, "provenance"),
			Authority:  suite.Authority{SourceID: source.Draw(t, "authority"), MinimumRank: rank.Draw(t, "minimum") / 2, TrustedRequired: rapid.Bool().Draw(t, "trust")},
		}
		if inv.Status == suite.Known {
			inv.Value = value.Draw(t, "value")
		}
		if rank.Draw(t, "claims") == 2 {
			inv.Claims = []suite.Claim{{Source: source.Draw(t, "claimant"), Value: value.Draw(t, "claim")}}
		}
		c.Invariants = append(c.Invariants, inv)
	}
	c.Evidence = []suite.Evidence{{ID: ids[6], SourceID: source.Draw(t, "witness"), Present: rapid.Bool().Draw(t, "present"), SupportsTransition: true}}
	c.Transitions = []suite.Transition{{ID: "t", From: ids[3], To: ids[4], RequiredEvidence: ids[6:7], Observed: rapid.Bool().Draw(t, "observed")}}
	for i, conditions := range [][]suite.Condition{
		{{InvariantID: fact.Draw(t, "fact"), Value: value.Draw(t, "test")}, {InvariantID: ids[3], Status: suite.Known}},
		{{InvariantID: fact.Draw(t, "fact")}}, nil,
	} {
		c.DecisionRules = append(c.DecisionRules, suite.Rule{ID: ids[i], Priority: i / 2, Conditions: conditions, Decision: ids[7+i], AuthorizedActions: ids[:i]})
	}
	return c
}

func TestAnyCaseIsSolvedOrFlagged(t *testing.T) {
	if testing.Short() {
		t.Skip("the cases take long to solve")
	}
	solved, flagged := 0, 0
	for seed := range 400 {
		c := rapid.Custom(randomCase).Example(seed)
		if c.Validate() != nil {
			continue
		}
		s := build(t, []*suite.Case{c}, Options{Seed: fmt.Sprint(seed), Quick: true})
		if Check(c) != nil {
			flagged++
		} else if solved++; solved == 15 {
			break
		} else {
			wantSolved(t, s)
		}
	}
	if solved < 15 || flagged == 0 {
		t.Errorf("%d cases were solved and %d flagged; the test needs both", solved, flagged)
	}
}

func TestCheckNamesTheInvariant(t *testing.T) {
	c := ownCases()[0]
	i := slices.IndexFunc(c.Invariants, func(inv suite.Invariant) bool { return inv.Status == suite.Known })
	c.Invariants[i].Authority.MinimumRank = 1000
	if faults := Check(c); len(faults) != 1 || faults[0].Field != fmt.Sprintf("invariants[%d]", i) {
		t.Errorf("got %v, want a fault of invariant %d", faults, i)
	}
}

func TestSeveralCounterfactualsOfOneCase(t *testing.T) {
	cases := ownCases()[:2]
	second := *cases[0]
	second.ScenarioID = "another"
	report := wantSolved(t, build(t, append(cases, &second), Options{}))
	if got := report.GetCompanions()["counterfactual_pairs"].GetDenominator(); got != 10 {
		t.Errorf("%d pairs, want two in each representation", got)
	}
}

func TestAnEchoOfThePromptDoesNotVoidTheAnswer(t *testing.T) {
	cases, err := corpus.Cases()
	if err != nil {
		t.Fatal(err)
	}
	s, err := Build(cases, Options{Quick: true})
	if err != nil {
		t.Fatal(err)
	}
	for i, e := range oracle.ExpectAll(s) {
		trial := s.Trials()[i]
		var text []byte
		for _, m := range trial.Messages {
			text = append(text, m.Content+"\n\n"...)
		}
		answer := &pb.Answer{Text: observation.AppendJSON(text, e.Observation())}
		if found := extractor.For(extractor.Version).Extract(answer, trial.ScenarioID); found.Rejection != nil {
			t.Errorf("%s: %v", trial.ID, found.Rejection)
		}
	}
}
