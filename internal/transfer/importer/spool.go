package importer

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"os"

	"github.com/klauspost/compress/s2"
	"google.golang.org/protobuf/encoding/protodelim"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/storage/store"
)

// A spool holds entries in a temporary file until they have all been checked. It is compressed as the
// store is, so the same limit suits both.
type spool struct {
	file       *os.File
	compressor *s2.Writer
	room       int64
}

// newSpool returns an empty spool of at most limit bytes. Zero means no limit.
func newSpool(limit int64) (*spool, error) {
	file, err := os.CreateTemp("", "evidex-spool-")
	if err != nil {
		return nil, err
	}
	_ = os.Remove(file.Name()) // Where an open file can be unlinked, a crash then leaves nothing behind.
	s := &spool{file: file, room: limit}
	if limit == 0 {
		s.room = math.MaxInt64
	}
	s.compressor = s2.NewWriter(limited{s}, s2.WriterConcurrency(1))
	return s, nil
}

type limited struct{ *spool }

func (l limited) Write(data []byte) (int, error) {
	if l.room -= int64(len(data)); l.room < 0 {
		return 0, fmt.Errorf("%w: the run alone is past the limit", store.ErrQuota)
	}
	return l.file.Write(data)
}

// Add appends an entry.
func (s *spool) Add(entry *pb.LogEntry) error {
	_, err := protodelim.MarshalTo(s.compressor, entry)
	return err
}

// Entries yields all that were added. It can be ranged over more than once.
func (s *spool) Entries() iter.Seq2[*pb.LogEntry, error] {
	return func(yield func(*pb.LogEntry, error) bool) {
		err := s.compressor.Flush()
		file := bufio.NewReader(s2.NewReader(io.NewSectionReader(s.file, 0, math.MaxInt64)))
		for err == nil {
			entry := new(pb.LogEntry)
			if err = (protodelim.UnmarshalOptions{MaxSize: -1}).UnmarshalFrom(file, entry); err == nil && !yield(entry, nil) {
				return
			}
		}
		if !errors.Is(err, io.EOF) {
			yield(nil, err)
		}
	}
}

// Close discards the spool.
func (s *spool) Close() {
	_ = s.file.Close()
	_ = os.Remove(s.file.Name())
}
