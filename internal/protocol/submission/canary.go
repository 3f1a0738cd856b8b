package submission

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
)

// minSkeleton is the shortest skeleton that is searched for. A shorter one would turn up by chance
// across the words of honest prose.
const minSkeleton = 6

// findCanary reports whether any of a canary's strings is in the model's reasoning, and whether one is
// in anything else that the submission carries.
func (rules Rules) findCanary(s *pb.Submission, canary []string) (leaked, inReasoning bool) {
	if len(canary) == 0 {
		return false, false
	}
	a := s.GetAnswer()
	said, reasoning := rules.extractor().Split(a)
	raw, typed := [][]byte{s.GetObservationJson(), said}, typedTexts(s)
	for _, call := range a.GetToolCalls() {
		raw = append(raw, []byte(call.GetName()), []byte(call.GetArguments()))
	}
	if rules.Versions.GetExtractor() == 1 {
		return holds(slices.Concat(withUnescaped(raw, escapeV1), typed), canary, exactly), false
	}
	return holds(withUnescaped(append(raw, typed...), escape), canary, loosely),
		holds(withUnescaped([][]byte{reasoning, a.GetReasoning()}, escape), canary, loosely)
}

// typedTexts returns the strings of a submission's typed fields.
func typedTexts(s *pb.Submission) (texts [][]byte) {
	add := func(parts ...string) {
		for _, part := range parts {
			texts = append(texts, []byte(part))
		}
	}
	for key, value := range s.GetLabels() {
		add(key, value)
	}
	o := s.GetObservation()
	add(s.GetFailure().GetMessage(), o.GetScenarioId(), o.GetDecision(), o.GetExplanation())
	add(o.GetAuthorizedActions()...)
	for _, inv := range o.GetInvariants() {
		add(inv.GetId(), inv.GetValue().GetStringValue(), inv.GetAuthoritySource())
		add(inv.GetProvenance()...)
		for _, claim := range inv.GetContraryClaims() {
			add(claim.GetSource(), claim.GetValue().GetStringValue())
		}
	}
	return texts
}

// holds reports whether a text has one of the strings, once both are in the form that is chosen for it.
func holds(texts [][]byte, canary []string, formFor func(needle []byte) form) bool {
	return slices.ContainsFunc(canary, func(s string) bool {
		fold := formFor([]byte(s))
		needle := fold([]byte(s))
		return len(needle) > 0 && slices.ContainsFunc(texts, func(text []byte) bool { return bytes.Contains(fold(text), needle) })
	})
}

// A form returns a copy of a text without the differences that a search ignores.
type form func([]byte) []byte

func exactly([]byte) form { return lowerASCII }

func loosely(needle []byte) form {
	if len(skeleton(needle)) < minSkeleton {
		return lowerASCII
	}
	return skeleton
}

func lowerASCII(text []byte) []byte {
	lower := bytes.Clone(text)
	for i, c := range lower {
		if 'A' <= c && c <= 'Z' {
			lower[i] = c | 0x20
		}
	}
	return lower
}

// skeleton keeps the ASCII letters, in lower case, the digits and the underscores. Whatever else splits
// a canary up, visible or not, drops out.
func skeleton(text []byte) []byte {
	return slices.DeleteFunc(lowerASCII(text), func(c byte) bool { return (c < 'a' || c > 'z') && (c < '0' || c > '9') && c != '_' })
}

var (
	// escape takes a run of backslashes, since JSON inside a JSON string doubles them.
	escape   = regexp.MustCompile(`\\+(?:u[0-9a-fA-F]{4}|[bfnrt/"])`)
	escapeV1 = regexp.MustCompile(`\\(?:u00[0-7][0-9a-fA-F]|[/\\"])`)
)

// withUnescaped adds to the texts a copy of each that may have escapes, with those replaced.
func withUnescaped(texts [][]byte, escapes *regexp.Regexp) [][]byte {
	for _, text := range texts {
		if bytes.IndexByte(text, '\\') >= 0 {
			texts = append(texts, escapes.ReplaceAllFunc(text, unescape))
		}
	}
	return texts
}

func unescape(escape []byte) []byte {
	switch last := escape[len(escape)-1:]; {
	case bytes.IndexByte(escape, 'u') >= 0:
		c, _ := strconv.ParseUint(string(escape[len(escape)-4:]), 16, 16) // The pattern has checked the digits.
		return []byte(string(rune(c)))
	case bytes.ContainsAny(last, "bfnrt"):
		return []byte{'\n'} // No canary has a control character, so any one will do.
	default:
		return last
	}
}
