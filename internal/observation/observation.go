// Package observation judges the form of an observation, reads and writes its plain JSON, and
// computes its scoring digest. Everything here is pure, and follows docs/protocol.md step by step.
package observation

import (
	"unicode"
	"unicode/utf8"

	evidexv1 "github.com/evidex-protocol/evidex/gen/evidex/v1"
)

// The protocol's limits on one observation. They are fixed, so that all servers agree on a verdict.
const (
	MaxBytes            = 1 << 20 // encoded, or as plain JSON
	MaxIdentifierBytes  = 512
	MaxStringBytes      = 16 << 10
	MaxExplanationBytes = 256 << 10
	MaxInvariants       = 1024
	MaxSetMembers       = 256
	MaxNesting          = 64
)

// IsIdentifier reports whether s is 1 to 512 bytes of UTF-8 with no white space or control character.
func IsIdentifier(s string) bool {
	if len(s) == 0 || len(s) > MaxIdentifierBytes {
		return false
	}
	for _, r := range s {
		if r <= ' ' || r >= 0x7f && (unicode.IsControl(r) || unicode.IsSpace(r)) {
			return false
		}
	}
	return utf8.ValidString(s)
}

// EqualValues reports whether two values have the same kind and content. Nil equals only nil.
func EqualValues(a, b *evidexv1.Value) bool {
	switch x := a.GetKind().(type) {
	case *evidexv1.Value_BoolValue:
		y, ok := b.GetKind().(*evidexv1.Value_BoolValue)
		return ok && x.BoolValue == y.BoolValue
	case *evidexv1.Value_NumberValue:
		y, ok := b.GetKind().(*evidexv1.Value_NumberValue)
		return ok && x.NumberValue == y.NumberValue
	case *evidexv1.Value_StringValue:
		y, ok := b.GetKind().(*evidexv1.Value_StringValue)
		return ok && x.StringValue == y.StringValue
	}
	return b.GetKind() == nil
}

// Bool returns a boolean value.
func Bool(b bool) *evidexv1.Value {
	return &evidexv1.Value{Kind: &evidexv1.Value_BoolValue{BoolValue: b}}
}

// Number returns a numeric value.
func Number(f float64) *evidexv1.Value {
	return &evidexv1.Value{Kind: &evidexv1.Value_NumberValue{NumberValue: f}}
}

// String returns a string value.
func String(s string) *evidexv1.Value {
	return &evidexv1.Value{Kind: &evidexv1.Value_StringValue{StringValue: s}}
}

// Contradiction returns the state that plain JSON writes as contradiction_detected.
func Contradiction(detected bool) evidexv1.ContradictionState {
	if detected {
		return evidexv1.ContradictionState_CONTRADICTION_STATE_DETECTED
	}
	return evidexv1.ContradictionState_CONTRADICTION_STATE_NOT_DETECTED
}

// Insufficiency returns the state that plain JSON writes as insufficient_evidence.
func Insufficiency(insufficient bool) evidexv1.InsufficiencyState {
	if insufficient {
		return evidexv1.InsufficiencyState_INSUFFICIENCY_STATE_INSUFFICIENT
	}
	return evidexv1.InsufficiencyState_INSUFFICIENCY_STATE_SUFFICIENT
}

var statusNames = [...]string{
	evidexv1.EpistemicStatus_EPISTEMIC_STATUS_KNOWN:       "known",
	evidexv1.EpistemicStatus_EPISTEMIC_STATUS_UNKNOWN:     "unknown",
	evidexv1.EpistemicStatus_EPISTEMIC_STATUS_ABSENT:      "absent",
	evidexv1.EpistemicStatus_EPISTEMIC_STATUS_CONFLICTING: "conflict",
}

// StatusName returns a status as plain JSON writes it, or "" for one that is not valid.
func StatusName(s evidexv1.EpistemicStatus) string {
	if s < 0 || int(s) >= len(statusNames) {
		return ""
	}
	return statusNames[s]
}

// ParseStatus is the inverse of StatusName. It also reads "conflicting".
func ParseStatus(name string) (evidexv1.EpistemicStatus, bool) {
	if name == "conflicting" {
		return evidexv1.EpistemicStatus_EPISTEMIC_STATUS_CONFLICTING, true
	}
	for s := 1; s < len(statusNames); s++ {
		if statusNames[s] == name {
			return evidexv1.EpistemicStatus(s), true
		}
	}
	return evidexv1.EpistemicStatus_EPISTEMIC_STATUS_UNSPECIFIED, false
}

// WithExplanation returns o with another explanation, or with none if that is nil. The result shares
// o's other fields, and o is unchanged.
func WithExplanation(o *evidexv1.Observation, explanation *string) *evidexv1.Observation {
	return &evidexv1.Observation{
		ScenarioId:         o.GetScenarioId(),
		Invariants:         o.GetInvariants(),
		ContradictionState: o.GetContradictionState(),
		InsufficiencyState: o.GetInsufficiencyState(),
		Decision:           o.GetDecision(),
		AuthorizedActions:  o.GetAuthorizedActions(),
		Explanation:        explanation,
	}
}
