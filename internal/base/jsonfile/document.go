package jsonfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/evidex-protocol/evidex/internal/base/fieldpath"
)

// MaxDocumentBytes is the size of the largest file that Read takes.
const MaxDocumentBytes = 64 << 20

// A Document is the content of a JSON or YAML file, as JSON in which each value is on the line where
// the file has it.
type Document struct {
	Name string
	JSON jsontext.Value
	// respelled holds what a YAML file has where JSON spells a literal otherwise, by the offset of its end.
	respelled map[int64]string
}

// Read reads one document: JSON if the name ends in .json, and otherwise YAML, which includes JSON.
func Read(name string, r io.Reader) (Document, error) {
	data, err := io.ReadAll(io.LimitReader(Text(r), MaxDocumentBytes+1))
	d := Document{Name: name, JSON: data}
	switch {
	case err != nil:
		return Document{}, fmt.Errorf("%s: %w", name, err)
	case len(data) > MaxDocumentBytes:
		return Document{}, fmt.Errorf("%s: the file has more than %d bytes; split it", name, MaxDocumentBytes)
	case len(bytes.TrimSpace(data)) == 0:
		return Document{}, fmt.Errorf("%s: the file is empty", name)
	case !strings.HasSuffix(strings.ToLower(name), ".json") && !jsontext.Value(data).IsValid():
		if err := d.fromYAML(data); err != nil {
			return Document{}, fmt.Errorf("%s: %w", name, err)
		}
	}
	return d, d.Decode(new(jsontext.Value))
}

// Decode fills v from the document, and refuses members that v lacks unless an option allows them.
// Its error names the file, the line and the field.
func (d Document) Decode(v any, options ...json.Options) error {
	err := json.Unmarshal(d.JSON, v, json.RejectUnknownMembers(true), json.JoinOptions(options...))
	if semantic, ok := errors.AsType[*json.SemanticError](err); ok {
		return d.fault(semantic.ByteOffset, semantic.JSONPointer, semanticCause(semantic))
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return d.fault(syntax.ByteOffset, syntax.JSONPointer, syntax.Err.Error())
	}
	if err != nil {
		return fmt.Errorf("%s: %w", d.Name, err)
	}
	return nil
}

func (d Document) fault(offset int64, pointer jsontext.Pointer, cause string) error {
	if path := fieldpath.Of(pointer); path != "" {
		cause = path + ": " + cause
	}
	if d.Name == "" { // It came from no file, so it has no lines to speak of.
		return errors.New(cause)
	}
	return fmt.Errorf("%s:%d: %s", d.Name, d.LineAt(offset), cause)
}

func semanticCause(e *json.SemanticError) string {
	if errors.Is(e, json.ErrUnknownName) {
		return "there is no such field; remove it, or check its spelling and letter case"
	}
	if _, numeric := errors.AsType[*strconv.NumError](e.Err); e.Err != nil && !numeric && !errors.Is(e, strconv.ErrSyntax) {
		return e.Err.Error()
	}
	want := "a whole number"
	switch e.GoType.Kind() {
	case reflect.Bool:
		want = "true or false"
	case reflect.String:
		want = "a string, in quotes if it looks like a number or a boolean"
	case reflect.Float32, reflect.Float64:
		want = "a number"
	case reflect.Slice, reflect.Array:
		want = "a list"
	case reflect.Struct, reflect.Map:
		want = "an object"
	}
	return "this has the wrong type; write " + want
}
