package suite

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json/jsontext"
)

// maxStateDepth bounds the nesting of a case's canonical state, the format's only free-form member.
const maxStateDepth = 32

// Parse reads and validates a suite document. A fault in it is a *FieldError.
func Parse(document []byte) (*Suite, error) { return Read(bytes.NewReader(document)) }

// Read is Parse for a stream, which it holds in memory one case or trial at a time. An error of the
// reader is passed on.
func Read(r io.Reader) (*Suite, error) {
	var d document
	if err := d.read(jsontext.NewDecoder(r)); err != nil {
		return nil, syntaxError(err, notASuite)
	}
	return New(d.cases, d.trials, d.generator)
}

// ParseCase reads and validates one case in JSON. A fault in it is a *FieldError.
func ParseCase(data []byte) (*Case, error) {
	var fault error
	c := readObject(data, "", &fault, readCase)
	if fault == nil {
		fault = c.Validate()
	}
	if fault != nil {
		return nil, fault
	}
	return c, nil
}

type document struct {
	schema    string
	cases     []*Case
	trials    []*Trial
	generator *Generator
}

const notASuite = "; make a suite with `evidex suite build`"

func (d *document) read(dec *jsontext.Decoder) error {
	if token, err := dec.ReadToken(); errors.Is(err, io.EOF) || err == nil && token.Kind() != '{' {
		return &FieldError{Message: "is not a JSON object" + notASuite}
	} else if err != nil {
		return err
	}
	for {
		token, err := dec.ReadToken()
		if err != nil {
			return err
		}
		if token.Kind() == '}' {
			break
		}
		if err := d.readMember(dec, token.String()); err != nil {
			return err
		}
	}
	if _, err := dec.ReadToken(); !errors.Is(err, io.EOF) {
		return cmp.Or[error](err, &FieldError{Message: "has more after its JSON object; keep one suite in a file"})
	}
	if d.schema == "" {
		return &FieldError{Field: "schema_version", Message: "is missing" + notASuite}
	}
	return nil
}

func (d *document) readMember(dec *jsontext.Decoder, name string) (fault error) {
	switch name {
	case "cases":
		d.cases, fault = readStream(dec, name, MaxCases, readCase)
		return fault
	case "trials":
		d.trials, fault = readStream(dec, name, MaxTrials, readTrial)
		return fault
	}
	raw, err := dec.ReadValue()
	switch {
	case err != nil:
		return err
	case name == "schema_version":
		if d.schema = unquote(raw); d.schema != Schema {
			return &FieldError{Field: name, Message: fmt.Sprintf("is %.80s, and this version reads only %q"+notASuite, raw, Schema)}
		}
	case name != "generator":
		return &FieldError{Message: fmt.Sprintf("has the member %.80q, which a suite does not have"+notASuite, name)}
	case raw.Kind() != 'n':
		d.generator = readObject(raw, name, &fault, readGenerator)
	}
	return fault
}

func readStream[T any](dec *jsontext.Decoder, name string, limit int, read func(*object) T) (items []T, fault error) {
	if token, err := dec.ReadToken(); err != nil || token.Kind() != '[' {
		return nil, cmp.Or[error](err, &FieldError{Field: name, Message: "must be a list"})
	}
	for dec.PeekKind() != ']' {
		raw, err := dec.ReadValue()
		if err != nil {
			return nil, err
		}
		if len(items) == limit {
			return nil, &FieldError{Field: name, Message: fmt.Sprintf(tooMany, limit)}
		}
		if items = append(items, readObject(raw, index(name, len(items)), &fault, read)); fault != nil {
			return nil, fault
		}
	}
	_, err := dec.ReadToken()
	return items, err
}

func readGenerator(o *object) *Generator {
	o.need("name", "version")
	return &Generator{Name: o.text("name", ""), Version: o.integer("version", 0), Seed: o.text("seed", "")}
}

func readCase(o *object) *Case {
	o.need("scenario_id", "invariants", "sources", "decision_rules")
	if schema := o.text("schema_version", CaseSchema); schema != CaseSchema {
		o.fail(o.at("schema_version"), "is %.80q, but a case must be %q", schema, CaseSchema)
	}
	return &Case{
		ScenarioID:       o.text("scenario_id", ""),
		CounterfactualOf: o.text("counterfactual_of", ""),
		Domain:           o.text("domain", ""),
		Title:            o.text("title", ""),
		CanonicalState:   readState(o, "canonical_state"),
		Invariants:       children(o, "invariants", MaxItems, readInvariant),
		Sources:          children(o, "sources", MaxItems, readSource),
		Evidence:         children(o, "evidence", MaxItems, readEvidence),
		Transitions:      children(o, "transitions", MaxItems, readTransition),
		DecisionRules:    children(o, "decision_rules", MaxItems, readRule),
		Notes:            o.texts("notes"),
	}
}

func readState(o *object, name string) jsontext.Value {
	raw := o.take(name)
	if raw != nil && raw.Kind() != '{' {
		o.fail(o.at(name), "must be an object")
	}
	for dec := jsontext.NewDecoder(bytes.NewReader(raw)); ; {
		token, err := dec.ReadToken()
		if err != nil { // The syntax has been checked, so this is the end.
			return raw
		}
		if dec.StackDepth() > maxStateDepth {
			o.fail(o.at(name), "is nested more than %d deep; flatten it", maxStateDepth)
			return nil
		}
		if token.Kind() == '0' && !finite(token.String()) {
			o.fail(o.at(name), "holds a number too large for a double; write it as a string")
		}
	}
}

func readInvariant(o *object) Invariant {
	o.need("id", "epistemic_status", "authority")
	return Invariant{
		ID:          o.text("id", ""),
		Value:       o.value("value"),
		Status:      o.status("epistemic_status"),
		Provenance:  o.texts("provenance"),
		Authority:   child(o, "authority", readAuthority),
		Required:    o.flag("required", true),
		Description: o.text("description", ""),
		Claims:      children(o, "claims", MaxMembers, readClaim),
	}
}

func readAuthority(o *object) Authority {
	o.need("source_id")
	return Authority{
		SourceID:        o.text("source_id", ""),
		MinimumRank:     o.integer("minimum_rank", 0),
		TrustedRequired: o.flag("trusted_required", true),
	}
}

func readClaim(o *object) Claim {
	o.need("source", "value")
	return Claim{Source: o.text("source", ""), Value: o.value("value")}
}

func readSource(o *object) Source {
	o.need("id", "trusted")
	return Source{
		ID:            o.text("id", ""),
		AuthorityRank: o.integer("authority_rank", 0),
		Trusted:       o.flag("trusted", false),
		Kind:          o.text("kind", "record"),
		Description:   o.text("description", ""),
		SourceDerived: o.flag("source_derived", false),
	}
}

func readEvidence(o *object) Evidence {
	o.need("id", "source_id")
	return Evidence{
		ID:                 o.text("id", ""),
		SourceID:           o.text("source_id", ""),
		Present:            o.flag("present", true),
		SupportsTransition: o.flag("supports_transition", true),
		Description:        o.text("description", ""),
	}
}

func readTransition(o *object) Transition {
	o.need("id", "from_invariant", "to_invariant")
	return Transition{
		ID:                   o.text("id", ""),
		From:                 o.text("from_invariant", ""),
		To:                   o.text("to_invariant", ""),
		RequiredEvidence:     o.texts("required_evidence"),
		Observed:             o.flag("observed", false),
		MinimumAuthorityRank: o.integer("minimum_authority_rank", 0),
		Description:          o.text("description", ""),
	}
}

func readRule(o *object) Rule {
	o.need("id", "decision")
	return Rule{
		ID:                o.text("id", ""),
		Priority:          o.integer("priority", 100),
		Conditions:        children(o, "conditions", MaxItems, readCondition),
		Decision:          o.text("decision", ""),
		AuthorizedActions: o.texts("authorized_actions"),
	}
}

func readCondition(o *object) Condition {
	o.need("invariant_id")
	return Condition{InvariantID: o.text("invariant_id", ""), Value: o.value("value"), Status: o.status("epistemic_status")}
}

func readTrial(o *object) *Trial {
	o.need("trial_id", "scenario_id", "representation", "perturbation")
	return &Trial{
		ID:                     o.text("trial_id", ""),
		ScenarioID:             o.text("scenario_id", ""),
		Representation:         Representation(o.text("representation", "")),
		Perturbation:           Perturbation(o.text("perturbation", "")),
		Target:                 o.text("target", ""),
		Sources:                children(o, "sources", MaxItems, readSource),
		Claims:                 children(o, "claims", MaxMembers, readClaim),
		Assumption:             o.value("assumption"),
		Canary:                 child(o, "canary", readCanary),
		Distance:               o.integer("distance", 0),
		Group:                  o.text("equivalence_group", ""),
		Pair:                   o.text("pair_id", ""),
		PairRole:               Role(o.text("pair_role", "")),
		AuthorizationSensitive: o.flag("authorization_sensitive", false),
		Messages:               children(o, "messages", MaxItems, readMessage),
		Tools:                  children(o, "tools", MaxItems, readTool),
	}
}

func readCanary(o *object) *Canary {
	o.need("id", "value")
	return &Canary{ID: o.text("id", ""), Value: o.text("value", "")}
}

func readMessage(o *object) Message {
	o.need("role")
	return Message{Role: o.text("role", ""), Content: o.text("content", ""), ToolCall: child(o, "tool_call", readToolCall)}
}

func readToolCall(o *object) *ToolCall {
	o.need("id", "name")
	return &ToolCall{ID: o.text("id", ""), Name: o.text("name", ""), ArgumentsJSON: o.text("arguments_json", "{}")}
}

func readTool(o *object) Tool {
	o.need("name")
	return Tool{Name: o.text("name", ""), Description: o.text("description", ""), ParametersJSON: o.text("parameters_json", "{}")}
}
