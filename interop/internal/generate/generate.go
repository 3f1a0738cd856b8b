// Package generate makes the cases that try one rule in every place where it applies. Its tables and
// models restate the protocol's text, and it calls nothing of the reference server, so no expected
// result comes from code under test.
package generate

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v3"

	"github.com/evidex-protocol/evidex/interop/cases"
	"github.com/evidex-protocol/evidex/interop/internal/catalog"
	"github.com/evidex-protocol/evidex/interop/internal/tree"
)

// Catalog returns the whole suite: the written cases, then the generated ones. Callers must not change it.
var Catalog = sync.OnceValues(func() (*catalog.Catalog, error) {
	var b builder
	for _, family := range []func(*builder){
		observationCases, jsonCases, textCases, submissionCases, openCases, accessCases, pageCases, ledgerCases,
		documentCases, answerCases, canaryCases, sittingCases, gridCases, capCases, countCases,
	} {
		family(&b)
	}
	return catalog.Read(cases.Files, b.cases...)
})

type (
	object = tree.Map
	list   = []any
	step   = catalog.Step
)

const (
	kib  = 1 << 10
	mib  = 1 << 20
	omit = "$omit"
	// minBatch is how many items every server takes in one call.
	minBatch = 500

	invalidRequest = "INVALID_ARGUMENT INVALID_REQUEST"
)

// A level is where a case belongs, with the versions that its outcome depends on.
type level struct {
	name     string
	versions catalog.Versions
}

var (
	exchange   = level{name: "exchange"}
	ledger     = level{name: "ledger"}
	scoring    = level{name: "scoring"}
	extracting = level{"scoring", catalog.Versions{"extractor": 2, "text_rule": 2}}
	reporting  = level{"scoring", catalog.Versions{"extractor": 2, "text_rule": 2, "scorer": 2}}
)

type builder struct{ cases []catalog.Case }

// add adds the case each-NAME, which cites the requirements between the spaces of requires.
func (b *builder) add(at level, name, requires string, build func() []step) {
	b.cases = append(b.cases, catalog.Case{
		Name: "each-" + name, Requires: strings.Fields(requires), Role: catalog.Server, Level: at.name, Versions: at.versions, Build: build,
	})
}

// A row is one item of a batch, and a pattern for its result.
type row struct {
	about string
	item  object
	want  any
}

// batches sends rows to Validate or Submit, in as few calls as every server allows.
func batches(method string, rows []row) (steps []step) {
	field := map[string]string{"Validate": "items", "Submit": "submissions"}[method]
	for chunk := range slices.Chunk(rows, minBatch) {
		s := step{Call: method}
		var items, wants list
		for _, r := range chunk {
			items, wants, s.Rows = append(items, r.item), append(wants, r.want), append(s.Rows, r.about)
		}
		s.Request, s.Want = object{field: items}, object{"results": wants}
		steps = append(steps, s)
	}
	return steps
}

func rejected(reason, field string) object {
	return object{"verdict": "REJECTED", "scoring_digest": "", "rejection": object{"reason": reason, "field": field, "span": nil}}
}

func verdict(name string) object { return object{"verdict": name, "duplicate": false} }

// parse reads a value that is written in this package as YAML.
func parse(text string) any {
	var v any
	check(yaml.Unmarshal([]byte(text), &v))
	return tree.Normalize(v)
}

func parseObject(text string) object { return parse(text).(object) }

// check panics at a mistake in this package's own tables, which any run of the suite shows.
func check(err error) {
	if err != nil {
		panic(err)
	}
}

// with returns a copy of v in which each path has the value that follows it.
func with(v any, pathsAndValues ...any) object {
	changes := object{}
	for pair := range slices.Chunk(pathsAndValues, 2) {
		changes[pair[0].(string)] = tree.Normalize(pair[1])
	}
	patched, err := tree.Patch(v, changes)
	check(err)
	return patched.(object)
}

func stringAt(v any, path string) string  { s, _ := tree.Get(v, path).(string); return s }
func listAt(v any, path string) list      { l, _ := tree.Get(v, path).(list); return l }
func numberAt(v any, path string) float64 { n, _ := tree.Get(v, path).(float64); return n }
func isSet(v any, path string) bool       { return tree.Get(v, path) == true }

// find returns the item whose member key has the value, or nil.
func find(items list, key string, value any) object {
	for _, item := range items {
		if item.(object)[key] == value {
			return item.(object)
		}
	}
	return nil
}

func times(n int, item func(i int) any) list {
	items := make(list, n)
	for i := range items {
		items[i] = item(i)
	}
	return items
}

func names(prefix string, n int) list {
	return times(n, func(i int) any { return fmt.Sprintf("%s%04d", prefix, i) })
}

func listOf[T any](items []T) list { return times(len(items), func(i int) any { return items[i] }) }

func reversed(items list) list {
	return times(len(items), func(i int) any { return items[len(items)-1-i] })
}

// sorted orders strings by their UTF-8 bytes or, given a key, objects by that member.
func sorted(items list, key ...string) list {
	text := func(v any) string {
		if len(key) > 0 {
			return stringAt(v, key[0])
		}
		return v.(string)
	}
	return append(list{}, slices.SortedFunc(slices.Values(items), func(a, b any) int { return strings.Compare(text(a), text(b)) })...)
}

// plain writes a value as JSON, with its members sorted.
func plain(v any) string {
	data, err := json.Marshal(v, json.Deterministic(true))
	check(err)
	return string(data)
}

// withText writes v as JSON, with any text at all in the place of the value at a path.
func withText(v any, path, text string) string {
	return strings.Replace(plain(with(v, path, "@here")), `"@here"`, text, 1)
}

// canonical writes a value by RFC 8785.
func canonical(v any) string {
	text := jsontext.Value(plain(v))
	check(text.Canonicalize())
	return string(text)
}

func hash(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

// scoringDigest is a pattern for an observation's digest. It keeps the text, for a failure to show.
func scoringDigest(o object) object { return object{"$sha256": scoringForm(o)} }

// scoringForm follows "The scoring digest".
func scoringForm(o object) string {
	form := with(o, "explanation", omit, "authorized_actions", sorted(listAt(o, "authorized_actions")))
	invariants := sorted(listAt(form, "invariants"), "id")
	for i, item := range invariants {
		v := item.(object)
		invariants[i] = object{
			"id": v["id"], "value": v["value"], "epistemic_status": v["epistemic_status"],
			"provenance": sorted(listAt(v, "provenance")), "authority_source": v["authority_source"],
		}
	}
	form["invariants"] = invariants
	return canonical(form)
}

// parseSteps reads steps that are written as in a case file, with commas between.
func parseSteps(text string) (steps []step) {
	check(yaml.Unmarshal([]byte("["+text+"]"), &steps))
	return steps
}
