package jsonfile

import (
	"bytes"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/evidex-protocol/evidex/internal/base/fieldpath"
)

// Line returns the line on which a field starts, given its path as fieldpath.Of spells it. For a field that
// the document lacks, it is the line of its nearest ancestor.
func (d Document) Line(field string) int {
	dec := jsontext.NewDecoder(bytes.NewReader(d.JSON))
	var offset int64
	for found := -1; found < len(field); {
		token, err := dec.ReadToken()
		if err != nil {
			break
		}
		path := fieldpath.Of(dec.StackPointer())
		rest, within := strings.CutPrefix(field, path)
		if within = within && (path == "" || rest == "" || rest[0] == '.' || rest[0] == '['); within && len(path) > found {
			found, offset = len(path), dec.InputOffset()
		} else if !within && (token.Kind() == '{' || token.Kind() == '[') {
			skipRest(dec)
		}
	}
	return d.LineAt(offset)
}

// skipRest consumes the object or array that has just been opened.
func skipRest(dec *jsontext.Decoder) {
	for depth := dec.StackDepth(); dec.StackDepth() >= depth; {
		if _, err := dec.ReadToken(); err != nil {
			return
		}
	}
}

// LineAt returns the line that holds the byte at an offset into JSON.
func (d Document) LineAt(offset int64) int {
	return 1 + bytes.Count(d.JSON[:min(offset, int64(len(d.JSON)))], []byte("\n"))
}
