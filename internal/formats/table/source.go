package table

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/evidex-protocol/evidex/internal/base/jsonfile"
	"github.com/evidex-protocol/evidex/internal/formats/logfile"
	"github.com/evidex-protocol/evidex/internal/formats/results"
)

// A source is a table whose columns are known.
type source struct {
	columns []string
	// decimalComma is set where a comma cannot be what parts thousands.
	decimalComma bool
	// rows calls use with each row that is not empty, whose cells are as many as the columns.
	rows func(r io.Reader, use func(cells []string) error) error
}

// The header is looked for in this much of a file.
const (
	headBytes = 1 << 20
	headRows  = 100
)

// openDelimited finds the separator and the header, which may stand below a title: it is the first row that
// has the most of the wanted columns. Where none has any, it is the first that is as full as most rows are.
func openDelimited(file *logfile.File, wanted []string) (*source, error) {
	head, err := io.ReadAll(io.LimitReader(jsonfile.Text(file.Content()), headBytes))
	switch {
	case err != nil:
		return nil, err
	case len(bytes.TrimSpace(head)) == 0:
		return nil, errors.New("the file is empty")
	case bytes.IndexByte(head, 0) >= 0:
		return nil, errors.New("this is not text in UTF-8, or in UTF-16 with a byte order mark; save it as CSV in UTF-8")
	}
	var best candidate
	for _, separator := range []byte(",\t;|") {
		if c := findHeader(head, separator, wanted); slices.Compare(c.merit, best.merit) > 0 {
			best = c
		}
	}
	if best.cells == nil {
		return nil, errors.New("it has no row of column names; add one")
	}
	return &source{columns: best.cells, decimalComma: best.separator == ';', rows: best.rows}, nil
}

// A candidate is a row that may be the header.
type candidate struct {
	separator byte
	cells     []string
	// line is where the row starts, and offset where the next one does.
	line, offset int
	merit        []int
}

func findHeader(head []byte, separator byte, wanted []string) (best candidate) {
	var rows []candidate
	widths := map[int]int{}
	for r, offset, line := bytes.NewReader(head), 0, 1; len(rows) < headRows && offset < len(head); {
		r.Reset(head[offset:])
		s := newSplitter(r, separator)
		cells, err := s.row(nil)
		length := len(head[offset:]) - r.Len() - s.r.Buffered()
		if err != nil { // A title need not be CSV.
			cells, length, s.line = nil, bytes.IndexByte(head[offset:], '\n')+1, 2
		}
		if length == 0 {
			break
		}
		if offset, line = offset+length, line+s.line-1; !isEmpty(cells) {
			rows = append(rows, candidate{separator: separator, cells: cells, line: line, offset: offset})
			widths[len(cells)]++
		}
	}
	for _, c := range rows {
		found, filled := 0, 0
		for _, cell := range c.cells {
			if strings.TrimSpace(cell) != "" {
				filled++
			}
		}
		for _, name := range wanted {
			if slices.ContainsFunc(c.cells, func(cell string) bool { return fold(cell) == fold(name) }) {
				found++
			}
		}
		// A title has one cell, though a spreadsheet pads it with empty ones.
		c.merit = []int{found, min(filled, 2), widths[len(c.cells)] * min(len(c.cells)-1, 1), len(c.cells)}
		if slices.Compare(c.merit, best.merit) > 0 {
			best = c
		}
	}
	return best
}

func isEmpty(cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return strings.TrimSpace(cell) != "" })
}

func (header candidate) rows(r io.Reader, use func(cells []string) error) error {
	r = jsonfile.Text(r)
	if _, err := io.CopyN(io.Discard, r, int64(header.offset)); err != nil {
		return err
	}
	s, width := newSplitter(r, header.separator), len(header.cells)
	s.line, s.width = header.line, width
	for cells := []string(nil); ; {
		var err error
		switch cells, err = s.row(cells[:0]); {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
		case width == 1 && len(cells) == 1 && cells[0] == "" && s.size > len("\n"):
			err = use(cells) // A writer quotes a blank that stands alone, to tell it from an empty line.
		case isEmpty(cells), slices.Equal(cells, header.cells), len(cells) == 1 && cells[0] == "```":
		case len(cells) > width && !isEmpty(cells[width:]):
			err = fmt.Errorf("the row has %d cells, and the header %d; quote each cell that holds %q, and name every column", len(cells), width, header.separator)
		default:
			// Editors strip the tabs at a line's end, so the cells that a row lacks are blank.
			cells = append(cells, make([]string, max(width-len(cells), 0))...)
			err = use(cells[:width])
		}
		if err != nil {
			return fmt.Errorf("line %d: %w", s.start, err)
		}
	}
}

// openObjects reads JSON Lines once, since any row may bring a new column. A nested object's members are
// columns too, as in grade.label.
func openObjects(file *logfile.File) (*source, error) {
	s, places := new(source), map[string]int{}
	err := logfile.Rows(file.Content(), flatten, func(_ int, row []member) error {
		for _, m := range row {
			if _, ok := places[m.name]; !ok && len(places) < maxColumns {
				places[m.name], s.columns = len(s.columns), append(s.columns, m.name)
			}
		}
		return nil
	})
	s.rows = func(r io.Reader, use func(cells []string) error) error {
		cells := make([]string, len(s.columns))
		return logfile.Rows(r, flatten, func(_ int, row []member) error {
			fill := func(text func(member) string) {
				for _, m := range row {
					if place, ok := places[m.name]; ok {
						cells[place] = text(m)
					}
				}
			}
			if len(row) == 0 {
				return nil
			}
			fill(func(m member) string { return m.text })
			defer fill(func(member) string { return "" })
			return use(cells)
		})
	}
	return s, err
}

type member struct{ name, text string }

func flatten(data []byte) (row []member, err error) {
	const maxDepth = 4
	var object jsontext.Value
	if err := logfile.Unmarshal(data, &object); err != nil {
		return nil, err
	} else if object.Kind() != '{' {
		return nil, errors.New("the row is not a JSON object; write one on each line")
	}
	dec := jsontext.NewDecoder(bytes.NewBuffer(object), logfile.Tolerant)
	var walk func(prefix string)
	walk = func(prefix string) {
		// The row has been decoded once, and so is JSON.
		for _, _ = dec.ReadToken(); dec.PeekKind() != '}'; {
			token, _ := dec.ReadToken()
			if name := prefix + token.String(); dec.PeekKind() == '{' && dec.StackDepth() < maxDepth && len(name) < 1<<10 {
				walk(name + ".")
			} else if value, _ := dec.ReadValue(); len(row) < maxColumns {
				row = append(row, member{name, results.Text(value)})
			}
		}
		_, _ = dec.ReadToken()
	}
	walk("")
	return row, nil
}
