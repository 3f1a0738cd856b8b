package results

import (
	"fmt"
	"os"

	"github.com/evidex-protocol/evidex/internal/formats/logfile"
)

const (
	spoolMemory = 1 << 20
	pageBytes   = 8 << 10
	cachedPages = 127
)

// A Spool keeps what the readers take from logs, so that a log is parsed once however often its samples are
// drawn. What passes a megabyte goes to a temporary file. The zero value is ready to use.
type Spool struct {
	file    *os.File
	written int64  // the length of file
	tail    []byte // what follows it
}

// Close frees the spool. Its runs' samples can no longer be drawn.
func (s *Spool) Close() {
	if s.file != nil {
		_ = s.file.Close() // Nothing in it is wanted.
	}
}

// An extent is where a record lies in a spool.
type extent struct {
	start int64
	size  int
}

func (s *Spool) add(record []byte) (at extent, err error) {
	at = extent{s.written + int64(len(s.tail)), len(record)}
	if s.tail = append(s.tail, record...); len(s.tail) < spoolMemory {
		return at, nil
	}
	if s.file == nil {
		s.file, err = logfile.Temp()
	}
	if err == nil {
		_, err = s.file.Write(s.tail)
	}
	if err != nil {
		return at, fmt.Errorf("keeping the samples in a temporary file: %w; make room, or set TMPDIR", err)
	}
	s.written, s.tail = s.written+int64(len(s.tail)), s.tail[:0]
	return at, nil
}

// A cursor reads records back. Its pages spare a system call for each, even where a sample's records lie
// in several parts of the file.
type cursor struct {
	*Spool
	pages [cachedPages]struct {
		start int64
		data  []byte
	}
}

// read returns a record, which is valid until the next call.
func (c *cursor) read(at extent) ([]byte, error) {
	if at.start >= c.written {
		return c.tail[at.start-c.written:][:at.size], nil
	}
	start, end := at.start/pageBytes*pageBytes, at.start+int64(at.size)
	page := &c.pages[at.start/pageBytes%cachedPages]
	if end > start+pageBytes {
		record := make([]byte, at.size)
		_, err := c.file.ReadAt(record, at.start)
		return record, err
	}
	if page.start != start || end > start+int64(len(page.data)) {
		page.start, page.data = start, make([]byte, min(pageBytes, c.written-start))
		if _, err := c.file.ReadAt(page.data, start); err != nil {
			return nil, err
		}
	}
	return page.data[at.start-start:][:at.size], nil
}
