// Package credential spots text that looks like a secret, so that people are warned before a
// suite or a bundle carries one to somebody else. It knows common shapes only: finding nothing
// does not show that a text is safe.
package credential

import (
	"regexp"
	"slices"
	"strings"
)

// A Match is a stretch of text that looks like a credential. It holds none of the text, so it is
// safe to print.
type Match struct {
	// Kind names what was found, with its article: "a private key".
	Kind string
	// Start and End are byte offsets, End exclusive.
	Start, End int
}

// A shape is one kind of credential. Its pattern runs only on a text that holds one of its hints,
// which are in lower case, so ordinary text costs a few substring searches.
type shape struct {
	kind    string
	hints   []string
	pattern *regexp.Regexp
	// loose marks a pattern that also fits prose; its group must then look random.
	loose bool
}

// shapes lists specific kinds before general ones: where two match the same text, the first is reported.
var shapes = []shape{
	{kind: "a private key", hints: []string{"private"}, pattern: regexp.MustCompile(`-----BEGIN [A-Z ]*PRIVATE KEY|PRIVATE\+KEY\+\S+`)},
	{kind: "an AWS access key", hints: []string{"akia", "asia"}, pattern: regexp.MustCompile(`\b(?:AKIA|ASIA)[A-Z0-9]{16}\b`)},
	{kind: "an Anthropic API key", hints: []string{"sk-ant-"}, pattern: regexp.MustCompile(`\bsk-ant-[\w-]{20,}`)},
	{kind: "an OpenAI API key", hints: []string{"sk-"}, pattern: regexp.MustCompile(`\bsk-(?:(?:proj|svcacct|admin)-[\w-]{20,}|[A-Za-z0-9]{20,})`)},
	{kind: "a GitHub token", hints: []string{"ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"}, pattern: regexp.MustCompile(`\b(?:gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{22,})`)},
	{kind: "a GitLab token", hints: []string{"glpat-"}, pattern: regexp.MustCompile(`\bglpat-[\w-]{20,}`)},
	{kind: "a Hugging Face token", hints: []string{"hf_"}, pattern: regexp.MustCompile(`\bhf_[A-Za-z0-9]{30,}`)},
	{kind: "a Google API key", hints: []string{"aiza"}, pattern: regexp.MustCompile(`\bAIza[\w-]{35}`)},
	{kind: "a Slack token", hints: []string{"xox"}, pattern: regexp.MustCompile(`\bxox[abeprs]-[A-Za-z0-9-]{10,}`)},
	{kind: "a Stripe key", hints: []string{"k_live_", "k_test_"}, pattern: regexp.MustCompile(`\b[sr]k_(?:live|test)_[A-Za-z0-9]{16,}`)},
	{kind: "a JSON Web Token", hints: []string{"eyj"}, pattern: regexp.MustCompile(`\beyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}`)},
	{kind: "a password in a URL", hints: []string{"://"}, pattern: regexp.MustCompile(`://[^\s/:@"]*:[^\s/@"$<{*]{3,}@`)},
	{kind: "an authorization header", hints: []string{"bearer ", "basic "}, loose: true, pattern: regexp.MustCompile(`(?i)\b(?:bearer|basic) ([\w+/=.~-]{16,})`)},
	{
		kind: "a password or key", hints: []string{"passw", "secret", "key", "token"}, loose: true,
		pattern: regexp.MustCompile(`(?i)(?:passw(?:or)?d|secret|(?:api|access|secret)[_ -]?key|(?:access|auth|api|refresh)[_ -]?token)\\?["']?\s*[:=]\s*\\?["']?([^\s"'\\,;$<{]{8,})`),
	},
}

// Find returns the stretches of text that look like credentials, in order and without overlaps.
func Find(text string) []Match {
	lower := strings.ToLower(text)
	var found []Match
	for _, s := range shapes {
		if !slices.ContainsFunc(s.hints, func(hint string) bool { return strings.Contains(lower, hint) }) {
			continue
		}
		earlier := found
		for _, at := range s.pattern.FindAllStringSubmatchIndex(text, -1) {
			m := Match{Kind: s.kind, Start: at[0], End: at[1]}
			if s.loose && !looksRandom(text[at[2]:at[3]]) {
				continue
			}
			if _, overlaps := slices.BinarySearchFunc(earlier, m, compare); !overlaps {
				found = append(found, m)
			}
		}
		slices.SortFunc(found, compare)
	}
	return found
}

// Mask returns text with "[key]" in place of each stretch that looks like a credential.
func Mask(text string) string {
	for _, found := range slices.Backward(Find(text)) {
		text = text[:found.Start] + "[key]" + text[found.End:]
	}
	return text
}

// compare orders matches by position. Two that overlap compare as equal, so a search finds the overlap.
func compare(a, b Match) int {
	switch {
	case a.End <= b.Start:
		return -1
	case b.End <= a.Start:
		return 1
	}
	return 0
}

// looksRandom tells a generated secret from a word or a placeholder, by its having both letters and digits.
func looksRandom(s string) bool {
	return strings.ContainsAny(s, "0123456789") && strings.ToLower(s) != strings.ToUpper(s)
}
