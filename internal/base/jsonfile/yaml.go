package jsonfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v3"
)

// maxAliased is the most values that a file's aliases may stand for.
const maxAliased = 1 << 20

// fromYAML writes a YAML document as JSON, line for line, so that one strict decoder serves both
// formats and its errors point into the user's file. That decoder also finds a repeated key, which
// takes the YAML library quadratic time.
func (d *Document) fromYAML(data []byte) error {
	var root, second yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	if err := decoder.Decode(&root); errors.Is(err, io.EOF) {
		return errors.New("the file is empty")
	} else if err != nil {
		return err
	}
	if err := decoder.Decode(&second); !errors.Is(err, io.EOF) && (err != nil || second.Content[0].ShortTag() != "!!null") {
		return errors.New("the file holds more than one YAML document; give each a file of its own")
	}
	w := &jsonWriter{line: 1, respelled: map[int64]string{}, expanding: map[*yaml.Node]bool{}}
	err := w.write(root.Content[0])
	d.JSON, d.respelled = w.out, w.respelled
	return err
}

type jsonWriter struct {
	out       []byte
	line      int
	respelled map[int64]string
	// expanding holds the aliases that are being written out, and aliased counts the values so written.
	expanding map[*yaml.Node]bool
	aliased   int
}

func (w *jsonWriter) write(n *yaml.Node) error {
	w.moveTo(n)
	w.aliased += min(1, len(w.expanding))
	switch {
	case len(w.out) > MaxDocumentBytes || w.aliased > maxAliased:
		return fmt.Errorf("line %d: aliases expand the file past %d values or %d bytes; write fewer", w.line, maxAliased, MaxDocumentBytes)
	case n.Kind == yaml.AliasNode:
		return w.alias(n)
	case !strings.HasPrefix(n.ShortTag(), "!!"):
		return fmt.Errorf("line %d: the tag %.80q means nothing here; remove it, or put the whole value in quotes", n.Line, n.Tag)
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
			if err := w.key(n.Content[i]); err != nil {
				return err
			}
		}
		if err := w.write(n.Content[i+step-1]); err != nil {
			return err
		}
	}
	w.out = append(w.out, brackets[1])
	return nil
}

func (w *jsonWriter) alias(n *yaml.Node) error {
	if w.expanding[n] {
		return fmt.Errorf("line %d: the anchor %.80q contains itself; write the value out", n.Line, n.Value)
	}
	w.expanding[n] = true
	defer delete(w.expanding, n)
	return w.write(n.Alias)
}

// key takes any scalar as the text that it is written as.
func (w *jsonWriter) key(n *yaml.Node) error {
	w.moveTo(n)
	if n.Kind == yaml.AliasNode {
		n = n.Alias
	}
	switch {
	case n.ShortTag() == "!!merge":
		return fmt.Errorf("line %d: merge keys (<<) are not read; write the fields out", w.line)
	case n.Kind != yaml.ScalarNode:
		return fmt.Errorf("line %d: a key here is a list or a map; if it is text, such as {{name}}, put it in quotes", w.line)
	}
	w.out, _ = jsontext.AppendQuote(w.out, n.Value) // The parser has checked the encoding.
	w.out = append(w.out, ':')
	return nil
}

func (w *jsonWriter) moveTo(n *yaml.Node) {
	for ; w.line < n.Line; w.line++ {
		w.out = append(w.out, '\n')
	}
}

// scalar keeps dates as text, and the digits of a number as they are written.
func (w *jsonWriter) scalar(n *yaml.Node) error {
	switch n.ShortTag() {
	case "!!null", "!!bool", "!!int", "!!float":
	default:
		w.out, _ = jsontext.AppendQuote(w.out, n.Value) // The parser has checked the encoding.
		return nil
	}
	var value any
	if err := n.Decode(&value); err != nil {
		return fmt.Errorf("line %d: %w", n.Line, err)
	}
	if jsontext.Value(n.Value).IsValid() {
		w.out = append(w.out, n.Value...)
		return nil
	}
	if digits := strings.TrimLeft(n.Value, "+-"); len(digits) > 1 && digits[0] == '0' && '0' <= digits[1] && digits[1] <= '9' {
		return fmt.Errorf("line %d: %s could be octal, decimal or text; drop the leading zero, or put it in quotes", n.Line, n.Value)
	}
	data, err := json.Marshal(value)
	if err != nil {
		return fmt.Errorf("line %d: %s has no JSON form; write a finite number, or put it in quotes", n.Line, n.Value)
	}
	w.out = append(w.out, data...)
	w.respelled[int64(len(w.out))] = n.Value
	return nil
}
