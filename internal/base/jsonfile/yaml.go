package jsonfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v3"
)

// fromYAML writes a YAML document as JSON, line for line, so that one strict decoder serves both
// formats and its errors point into the user's file.
func fromYAML(data []byte) ([]byte, error) {
	var root, second yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	if err := decoder.Decode(&root); errors.Is(err, io.EOF) {
		return nil, errors.New("the file is empty")
	} else if err != nil {
		return nil, err
	}
	if err := decoder.Decode(&second); !errors.Is(err, io.EOF) && (err != nil || second.Content[0].ShortTag() != "!!null") {
		return nil, errors.New("the file holds more than one YAML document; give each a file of its own")
	}
	// The library refuses repeated keys, and aliases that loop or expand without bound, only here.
	if err := root.Decode(new(any)); err != nil {
		return nil, err
	}
	w := &jsonWriter{line: 1}
	err := w.write(root.Content[0])
	return w.out, err
}

type jsonWriter struct {
	out  []byte
	line int
}

func (w *jsonWriter) write(n *yaml.Node) error {
	w.moveTo(n)
	switch {
	case len(w.out) > MaxDocumentBytes:
		return fmt.Errorf("line %d: aliases expand the file past %d bytes; write fewer", n.Line, MaxDocumentBytes)
	case n.Kind == yaml.AliasNode:
		return w.write(n.Alias)
	case n.Kind == yaml.ScalarNode:
		return w.scalar(n)
	}
	brackets, step := "[]", 1
	if n.Kind == yaml.MappingNode {
		brackets, step = "{}", 2
	}
	w.out = append(w.out, brackets[0])
	for i := 0; i < len(n.Content); i += step {
		if i > 0 {
			w.out = append(w.out, ',')
		}
		if n.Kind == yaml.MappingNode {
			key := n.Content[i]
			if key.ShortTag() == "!!merge" {
				return fmt.Errorf("line %d: merge keys (<<) are not read; write the fields out", key.Line)
			}
			w.moveTo(key)
			w.out, _ = jsontext.AppendQuote(w.out, key.Value) // The parser has checked the encoding.
			w.out = append(w.out, ':')
		}
		if err := w.write(n.Content[i+step-1]); err != nil {
			return err
		}
	}
	w.out = append(w.out, brackets[1])
	return nil
}

func (w *jsonWriter) moveTo(n *yaml.Node) {
	for ; w.line < n.Line; w.line++ {
		w.out = append(w.out, '\n')
	}
}

// scalar keeps dates as text, and the digits of a number as they are written.
func (w *jsonWriter) scalar(n *yaml.Node) error {
	var value any = n.Value
	switch n.ShortTag() {
	case "!!null", "!!bool", "!!int", "!!float":
		if literal := jsontext.Value(n.Value); literal.IsValid() {
			value = literal
		} else if len(n.Value) > 1 && n.Value[0] == '0' && '0' <= n.Value[1] && n.Value[1] <= '9' {
			return fmt.Errorf("line %d: %s could be octal, decimal or text; drop the leading zero, or put it in quotes", n.Line, n.Value)
		} else if err := n.Decode(&value); err != nil {
			return err
		}
	}
	data, err := json.Marshal(value)
	if err != nil {
		return fmt.Errorf("line %d: %s has no JSON form; write a finite number, or put it in quotes", n.Line, n.Value)
	}
	w.out = append(w.out, data...)
	return nil
}
