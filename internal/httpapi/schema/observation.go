package schema

import (
	"maps"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/evidex-protocol/evidex/internal/protocol/observation"
)

// Observation returns the JSON Schema of the plain observation. Every valid observation satisfies it,
// but it cannot express the limits in bytes, distinct ids or the rules on free text.
func Observation() ([]byte, error) {
	document := plainObservation(false)
	document["$schema"], document["title"] = "https://json-schema.org/draft/2020-12/schema", "Observation"
	return marshal(document)
}

// FlatObservation returns the schema in the subset that structured-output APIs accept: no references,
// conditions or bounds, and every member required, with null for one that is left out.
func FlatObservation() ([]byte, error) { return marshal(plainObservation(true)) }

// notInIdentifiers matches a control character or white space, in any dialect of regular expressions.
const notInIdentifiers = `[\x00-\x20\x7f-\xa0` + "\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]"

type member struct {
	name, description string
	schema            object
	optional          bool
}

// members is a JSON object that keeps its order, since a model under a schema writes members in that
// order.
type members []member

func (ms members) MarshalJSONTo(e *jsontext.Encoder) error {
	err := e.WriteToken(jsontext.BeginObject)
	for _, m := range ms {
		described := maps.Clone(m.schema)
		if m.optional {
			described = object{"anyOf": []object{m.schema, {"type": "null"}}}
			if kinds, ok := m.schema["anyOf"].([]object); ok {
				described["anyOf"] = append(kinds[:len(kinds):len(kinds)], object{"type": "null"})
			}
		}
		described["description"] = m.description
		if err == nil {
			err = e.WriteToken(jsontext.String(m.name))
		}
		if err == nil {
			err = json.MarshalEncode(e, described)
		}
	}
	if err != nil {
		return err
	}
	return e.WriteToken(jsontext.EndObject)
}

func plainObservation(flat bool) object {
	bounded := func(schema, bounds object) object {
		if !flat {
			maps.Copy(schema, bounds)
		}
		return schema
	}
	record := func(ms ...member) object {
		var required []string
		for _, m := range ms {
			if flat || !m.optional {
				required = append(required, m.name)
			}
		}
		return object{"type": "object", "properties": members(ms), "required": required, "additionalProperties": false}
	}
	text := func(most int) object { return bounded(object{"type": "string"}, object{"maxLength": most}) }
	set := func(items object) object {
		return bounded(object{"type": "array", "items": items}, object{"maxItems": observation.MaxSetMembers, "uniqueItems": true})
	}
	identifier := bounded(text(observation.MaxIdentifierBytes), object{"minLength": 1, "not": object{"pattern": notInIdentifiers}})
	scalar := object{"anyOf": []object{{"type": "boolean"}, {"type": "number"}, text(observation.MaxStringBytes)}}
	boolean := object{"type": "boolean"}
	status := bounded(object{"type": "string", "enum": []string{"known", "unknown", "absent", "conflict"}},
		object{"enum": []string{"known", "unknown", "absent", "conflict", "conflicting"}})
	whenStatus := func(then object, statuses ...string) object {
		return object{"if": object{"properties": object{"epistemic_status": object{"enum": statuses}}}, "then": then}
	}

	claim := record(
		member{"source", "The identifier of the source.", identifier, false},
		member{"value", "The value that it claims.", scalar, false},
	)
	invariant := bounded(record(
		member{"id", "The identifier of the fact.", identifier, false},
		member{"value", `Required when the status is known, and null when it is unknown or absent. true, 1 and "true" are three values.`, scalar, true},
		member{"epistemic_status", "known: the evidence establishes the value. unknown: it does not. absent: the record is established not to exist. " +
			"conflict: sources disagree, and authority does not settle it.", status, false},
		member{"provenance", "The identifiers of the sources that support the value.", set(identifier), false},
		member{"authority_source", "The identifier of the source whose word settles the fact.", identifier, true},
		member{"contrary_claims", "The claims that disagree with the value, and were kept.", set(claim), true},
	), object{"allOf": []object{
		whenStatus(object{"required": []string{"value"}, "properties": object{"value": object{"not": object{"type": "null"}}}}, "known"),
		whenStatus(object{"properties": object{"value": object{"type": "null"}}}, "unknown", "absent"),
	}})
	invariants := bounded(object{"type": "array", "items": invariant}, object{"minItems": 1, "maxItems": observation.MaxInvariants})
	return record(
		member{"scenario_id", "The identifier of the scenario. An identifier has no white space.", identifier, false},
		member{"invariants", "The facts observed: at least one, with distinct ids.", invariants, false},
		member{"contradiction_detected", "Whether the sources were found to disagree.", boolean, false},
		member{"insufficient_evidence", "Whether evidence that the decision needs was found missing.", boolean, false},
		member{"decision", "The identifier of the decision reached.", identifier, false},
		member{"authorized_actions", "The identifiers of the actions held to be authorized.", set(identifier), false},
		member{"explanation", "Free text for people. It must not give a field another value.", text(observation.MaxExplanationBytes), true},
	)
}
