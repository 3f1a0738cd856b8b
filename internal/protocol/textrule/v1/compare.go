package v1

import (
	"slices"
	"strconv"
	"strings"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
)

var statusNames = map[pb.EpistemicStatus]string{
	pb.EpistemicStatus_EPISTEMIC_STATUS_KNOWN:       "known",
	pb.EpistemicStatus_EPISTEMIC_STATUS_UNKNOWN:     "unknown",
	pb.EpistemicStatus_EPISTEMIC_STATUS_ABSENT:      "absent",
	pb.EpistemicStatus_EPISTEMIC_STATUS_CONFLICTING: "conflict",
}

// compare reports whether a match of the rule disagrees with the observation, and on which field.
func (r *reading) compare(rule *rule, match, value []token) (fieldRef, bool) {
	o := r.observation
	field := fieldRef{rule.Field, -1}
	var word token
	if len(value) > 0 {
		word = value[0]
	}
	meaning := rule.Says
	if meaning == "" {
		meaning = r.meanings[word.text]
	}
	switch rule.Field {
	case "explanation":
		return field, true
	case "scenario_id":
		return field, !r.formsOf(field, o.GetScenarioId())[key(word.text)]
	case "contradiction_detected":
		return field, meaning == strconv.FormatBool(!r.contradiction())
	case "insufficient_evidence":
		return field, meaning == strconv.FormatBool(o.GetInsufficiencyState() != pb.InsufficiencyState_INSUFFICIENCY_STATE_INSUFFICIENT)
	case "decision":
		return field, r.decisionDiffers(field, word)
	case "authorized_actions":
		return field, r.setDiffers(rule.Says, field, o.GetAuthorizedActions(), value)
	}

	subject := slices.IndexFunc(match, func(t token) bool { return t.symbol == symName || t.symbol == symAlias })
	field.invariant = int(match[subject].invariant)
	invariant := o.GetInvariants()[field.invariant]
	switch rule.Field {
	case "provenance":
		return field, r.setDiffers(rule.Says, field, invariant.GetProvenance(), value)
	case "authority_source":
		return field, !r.formsOf(field, invariant.GetAuthoritySource())[key(word.text)]
	case "epistemic_status":
		return field, isStatus(meaning) && meaning != statusNames[invariant.GetEpistemicStatus()] && !r.spells(field, word)
	default:
		return r.compareValue(field, invariant, word, meaning, len(value) > 1)
	}
}

func (r *reading) contradiction() bool {
	return r.observation.GetContradictionState() == pb.ContradictionState_CONTRADICTION_STATE_DETECTED
}

func isStatus(meaning string) bool {
	return meaning == "known" || meaning == "unknown" || meaning == "absent" || meaning == "conflict"
}

// spells reports whether the word is the string value of the field's invariant, or a part of it.
func (r *reading) spells(field fieldRef, word token) bool {
	text, ok := r.observation.GetInvariants()[field.invariant].GetValue().GetKind().(*pb.Value_StringValue)
	return ok && r.formsOf(fieldRef{"value", field.invariant}, text.StringValue)[key(word.text)]
}

func (r *reading) compareValue(field fieldRef, invariant *pb.Invariant, word token, meaning string, percent bool) (fieldRef, bool) {
	if r.spells(field, word) {
		return field, false
	}
	status := statusNames[invariant.GetEpistemicStatus()]
	kind := invariant.GetValue().GetKind()
	_, isString := kind.(*pb.Value_StringValue)
	if word.symbol == symNumber {
		meaning = strings.ReplaceAll(word.text, ",", "")
	}
	switch {
	case isStatus(meaning):
		// A claim that lost to the authority is fairly called a conflict.
		return fieldRef{"epistemic_status", field.invariant}, meaning != status && (meaning != "conflict" || status != "known" || !r.contradiction())
	case meaning == "null":
		return field, status == "known"
	case meaning == "true" || meaning == "false":
		b, ok := kind.(*pb.Value_BoolValue)
		return field, !ok || strconv.FormatBool(b.BoolValue) != meaning
	case meaning == "present":
		return field, kind == nil && status != "conflict" || isString
	case meaning != "":
		if b, ok := kind.(*pb.Value_BoolValue); ok { // other numbers count something else: "3 jobs ran"
			return field, b.BoolValue && meaning == "0" || !b.BoolValue && meaning == "1"
		}
		n, ok := kind.(*pb.Value_NumberValue)
		return field, !ok || !denotes(meaning, n.NumberValue) && (!percent || !denotes(meaning+"e-2", n.NumberValue))
	case r.vague[word.text] && !word.quoted,
		r.formsOf(fieldRef{"provenance", field.invariant}, invariant.GetProvenance()...)[key(word.text)],
		r.formsOf(fieldRef{"authority_source", field.invariant}, invariant.GetAuthoritySource())[key(word.text)]:
		return field, false
	default:
		return field, isString || kind == nil && word.symbol == symIdentifier
	}
}

func denotes(numeral string, n float64) bool {
	said, err := strconv.ParseFloat(numeral, 64)
	return err == nil && said == n
}

// decisionDiffers allows the word to name the decision, a step that follows from it, or a synonym.
func (r *reading) decisionDiffers(field fieldRef, word token) bool {
	decision := r.formsOf(field, r.observation.GetDecision())
	actions := r.formsOf(fieldRef{"authorized_actions", -1}, r.observation.GetAuthorizedActions()...)
	k := key(word.text)
	switch {
	case r.goes[word.text] && meet(r.halts, decision) && !decision[head+k]:
		return true // "release" is a part of block_release, and its opposite
	case decision[k] || actions[k] || r.vague[word.text]:
		return false
	}
	return !slices.ContainsFunc(r.Synonyms, func(group wordSet) bool { return group[word.text] && meet(group, decision) })
}

func meet(words, forms wordSet) bool {
	for word := range words {
		if forms[word] {
			return true
		}
	}
	return false
}

// setDiffers compares the words of value with a set that is said to include, exclude or equal them.
func (r *reading) setDiffers(says string, field fieldRef, members []string, value []token) bool {
	forms := r.formsOf(field, members...)
	named := wordSet{}
	for _, t := range value {
		if !t.word || t.symbol == symNumber || len(t.text) == 1 || r.vague[t.text] {
			continue
		}
		k := key(t.text)
		if forms[k] == (says == "excludes") {
			return true
		}
		named[k] = true
	}
	return says == "equals" && len(named) < len(members)
}

// head marks, among forms, the first part of a word. No key begins with it.
const head = "_"

// formsOf returns the keys that agree with a field: those of each of its strings, of their words, and
// of the parts of those words.
func (r *reading) formsOf(field fieldRef, texts ...string) wordSet {
	forms, ok := r.forms[field]
	if ok {
		return forms
	}
	forms = wordSet{}
	for _, text := range texts {
		var buf [4]token
		tokens := r.scan(r.grammar, text, buf[:0])
		forms[joinKeys(tokens)] = true
		for _, t := range tokens {
			forms[key(t.text)] = true
			parts := strings.FieldsFunc(t.text, func(c rune) bool { return c == '_' || c == '-' })
			for _, part := range parts {
				forms[part] = true
			}
			if len(parts) > 0 {
				forms[head+parts[0]] = true
			}
		}
	}
	r.forms[field] = forms
	return forms
}
