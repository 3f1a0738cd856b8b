package table

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/evidex-protocol/evidex/internal/base/jsonfile"
)

const maxColumns = 1 << 14 // as in a spreadsheet

// A splitter cuts CSV or TSV into rows. Unlike encoding/csv it takes a quote that is plainly text, as raw
// TSV has them, without ever letting one swallow the rows after it.
type splitter struct {
	r         *bufio.Reader
	separator byte
	// start is the line of the last row, and line that of the next.
	start, line int
	// width is the header's, if that is known. column and size say how far into its row the splitter is.
	width, column, size int
	cell                []byte
}

func newSplitter(r io.Reader, separator byte) *splitter {
	return &splitter{r: bufio.NewReaderSize(r, 16<<10), separator: separator, line: 1}
}

var errRowTooLarge = fmt.Errorf("the row has more than %d bytes or %d cells; close its quote, or shorten it", jsonfile.MaxValueBytes, maxColumns)

// next reads one byte, with any line end as \n.
func (s *splitter) next() (byte, error) {
	c, err := s.r.ReadByte()
	if s.size++; s.size > jsonfile.MaxValueBytes {
		return 0, errRowTooLarge
	}
	if c == '\r' {
		if after, _ := s.r.Peek(1); string(after) == "\n" {
			_, _ = s.r.Discard(1)
		}
		c = '\n'
	}
	if c == '\n' {
		s.line++
	}
	return c, err
}

// row appends the next row's cells to cells. It returns io.EOF once there is none.
func (s *splitter) row(cells []string) ([]string, error) {
	if _, err := s.r.Peek(1); err != nil {
		return nil, err
	}
	for s.start, s.size = s.line, 0; len(cells) < maxColumns; {
		s.column = len(cells)
		end, err := s.readCell()
		if err != nil {
			return nil, err
		}
		if cells = append(cells, string(s.cell)); end != s.separator {
			return cells, nil
		}
	}
	return nil, errRowTooLarge
}

// readCell reads into s.cell, and returns what ended it.
func (s *splitter) readCell() (end byte, err error) {
	s.cell = s.cell[:0]
	for blank := true; ; {
		c, err := s.next()
		switch {
		case errors.Is(err, io.EOF):
			return '\n', nil
		case err != nil, c == s.separator, c == '\n':
			return c, err
		case c == '"' && blank:
			if err := s.readQuoted(); err != nil {
				return 0, err
			}
		default:
			s.cell = append(s.cell, c)
		}
		blank = blank && c == ' '
	}
}

var errQuote = errors.New(`a quote opens a cell, but none closes it; double each quote inside a quoted cell, as in "a ""b"" c"`)

// readQuoted reads a cell from after its opening quote, and leaves what follows the closing one unread.
func (s *splitter) readQuoted() error {
	s.cell = s.cell[:0]
	if s.separator == '\t' && !s.closes() {
		s.cell = append(s.cell, '"')
		return nil
	}
	for {
		c, err := s.next()
		if errors.Is(err, io.EOF) {
			return errQuote
		} else if err != nil {
			return err
		}
		if c == '"' {
			if after, _ := s.r.Peek(1); len(after) == 0 || s.ends(after[0]) {
				return nil
			} else if after[0] != '"' {
				return errQuote
			}
			_, _ = s.r.Discard(1)
		}
		s.cell = append(s.cell, c)
	}
}

func (s *splitter) ends(c byte) bool {
	return c == s.separator || c == '\n' || c == '\r' || c == ' ' && s.separator != '\t'
}

// closes looks ahead in TSV, and reports whether the quote just read opens a quoted cell. It does not if the
// next lone quote is inside a cell or never comes, or if it lies beyond what reads as whole rows.
func (s *splitter) closes() bool {
	for size := 1 << 10; ; size *= 4 {
		ahead, err := s.r.Peek(min(size, s.r.Size()))
		for i := 0; i < len(ahead) && (i+1 < len(ahead) || errors.Is(err, io.EOF)); i++ {
			switch {
			case ahead[i] != '"':
			case i+1 < len(ahead) && ahead[i+1] == '"':
				i++
			default:
				return (i+1 == len(ahead) || s.ends(ahead[i+1])) && (bytes.IndexByte(ahead[:i], '\n') < 0 || !s.rowsFollow())
			}
		}
		if err != nil || size >= s.r.Size() {
			return err == nil && !s.rowsFollow()
		}
	}
}

// rowsFollow reports whether, with no regard to quotes, this line and the next have a cell for each column.
func (s *splitter) rowsFollow() bool {
	ahead, _ := s.r.Peek(s.r.Size())
	this, rest, _ := bytes.Cut(ahead, []byte("\n"))
	next, _, _ := bytes.Cut(rest, []byte("\n"))
	tab := []byte("\t")
	return s.width > 1 && s.column+bytes.Count(this, tab) == s.width-1 && bytes.Count(next, tab) == s.width-1 && next[0] != '\t'
}
