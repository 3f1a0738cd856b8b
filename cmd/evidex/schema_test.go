package main

import (
	"bytes"
	"regexp"
	"slices"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/evidex-protocol/evidex/internal/httpapi/schema"
	"github.com/evidex-protocol/evidex/interop"
)

func compileSchema(t *testing.T, build func() ([]byte, error)) (validate func([]byte) error) {
	t.Helper()
	must := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	data, err := build()
	must(err)
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(data))
	must(err)
	compiler := jsonschema.NewCompiler()
	must(compiler.AddResource("urn:observation", document))
	compiled, err := compiler.Compile("urn:observation")
	must(err)
	return func(data []byte) error {
		instance, err := jsonschema.UnmarshalJSON(bytes.NewReader(data))
		if err != nil {
			return err
		}
		return compiled.Validate(instance)
	}
}

func TestTheSchemaAgreesWithTheVectors(t *testing.T) {
	validate := compileSchema(t, schema.Observation)
	vectors, err := interop.Vectors()
	if err != nil {
		t.Fatal(err)
	}
	expressible := []any{"MISSING_FIELD", "WRONG_TYPE", "UNKNOWN_FIELD", "UNKNOWN_ENUM", "NO_INVARIANTS", "VALUE_REQUIRED", "VALUE_FORBIDDEN", "DUPLICATE_MEMBER", "BAD_IDENTIFIER"}
	// A schema counts characters, where the protocol counts bytes.
	longName := regexp.MustCompile(`[^\x00-\x7f]{128}`)
	agreed := map[bool]int{}
	for _, v := range vectors {
		valid := v.Want["reason"] == nil
		if v.JSON == nil || !valid && (!slices.Contains(expressible, v.Want["reason"]) || longName.Match(v.JSON)) {
			continue
		}
		if err := validate(v.JSON); (err == nil) != valid {
			t.Errorf("%s: the protocol says %v, and the schema %v", v.Name, v.Want, err)
		}
		agreed[valid]++
	}
	if t.Log(agreed); agreed[true] == 0 || agreed[false] == 0 {
		t.Error("there are no vectors of one kind")
	}
}

func TestTheFlatSchemaHasOnlyTheCommonKeywords(t *testing.T) {
	const filled = `{"scenario_id":"s","invariants":[{"id":"i","value":null,"epistemic_status":"unknown","provenance":[],"authority_source":null,` +
		`"contrary_claims":null}],"contradiction_detected":false,"insufficient_evidence":true,"decision":"d","authorized_actions":[],"explanation":null}`
	if err := compileSchema(t, schema.FlatObservation)([]byte(filled)); err != nil {
		t.Error(err)
	}
	data, _ := schema.FlatObservation()
	document, _ := jsonschema.UnmarshalJSON(bytes.NewReader(data))
	var walk func(node any)
	walk = func(node any) {
		keywords := node.(map[string]any)
		for keyword, value := range keywords {
			switch keyword {
			case "type", "description", "enum", "required", "additionalProperties":
			case "items":
				walk(value)
			case "anyOf":
				for _, choice := range value.([]any) {
					walk(choice)
				}
			case "properties":
				for name, property := range value.(map[string]any) {
					if walk(property); !slices.Contains(keywords["required"].([]any), any(name)) || keywords["additionalProperties"] != false {
						t.Errorf("%s is optional, or its object is open", name)
					}
				}
			default:
				t.Errorf("the schema uses %s", keyword)
			}
		}
	}
	walk(document)
}
