// Package spool keeps a stream of bytes or messages in a compressed temporary file, to be read again.
package spool

import (
	"bufio"
	"errors"
	"io"
	"math"
	"os"

	"github.com/klauspost/compress/s2"
	"google.golang.org/protobuf/encoding/protodelim"
	"google.golang.org/protobuf/proto"
)

// ErrFull means that a spool has reached its limit.
var ErrFull = errors.New("the temporary file is past its limit")

// A Spool is written first, and can then be read any number of times.
type Spool struct {
	file       *os.File
	compressor *s2.Writer
	room       int64
}

// New returns an empty spool in a folder, or in the system's temporary one if that is "". It takes up
// to limit bytes, after compression. Zero means no limit.
func New(dir string, limit int64) (*Spool, error) {
	file, err := os.CreateTemp(dir, "evidex-spool-")
	if err != nil {
		return nil, err
	}
	_ = os.Remove(file.Name()) // Where an open file can be unlinked, a crash then leaves nothing behind.
	s := &Spool{file: file, room: limit}
	if limit == 0 {
		s.room = math.MaxInt64
	}
	s.compressor = s2.NewWriter(limited{s}, s2.WriterConcurrency(1))
	return s, nil
}

type limited struct{ *Spool }

func (l limited) Write(data []byte) (int, error) {
	if l.room -= int64(len(data)); l.room < 0 {
		return 0, ErrFull
	}
	return l.file.Write(data)
}

func (s *Spool) Write(data []byte) (int, error) { return s.compressor.Write(data) }

// Open returns a reader of all that was written.
func (s *Spool) Open() (io.Reader, error) {
	return s2.NewReader(io.NewSectionReader(s.file, 0, math.MaxInt64)), s.compressor.Flush()
}

// Add writes a message.
func (s *Spool) Add(m proto.Message) error {
	_, err := protodelim.MarshalTo(s, m)
	return err
}

// Messages returns a function that decodes the next of the messages that were added, or returns io.EOF.
func (s *Spool) Messages() func(into proto.Message) error {
	r, err := s.Open()
	file := bufio.NewReader(r)
	return func(into proto.Message) error {
		if err != nil {
			return err
		}
		return protodelim.UnmarshalOptions{MaxSize: -1}.UnmarshalFrom(file, into)
	}
}

// Close discards the spool.
func (s *Spool) Close() {
	_ = s.file.Close()
	_ = os.Remove(s.file.Name())
}
