// Package answerlog holds what the readers of answers to a suite share, whichever tool logged them.
package answerlog

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"

	"github.com/go-json-experiment/json"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/base/credential"
	"github.com/evidex-protocol/evidex/internal/base/fieldpath"
	"github.com/evidex-protocol/evidex/internal/base/jsonfile"
	"github.com/evidex-protocol/evidex/internal/formats/logfile"
	"github.com/evidex-protocol/evidex/internal/protocol/extractor"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
)

// Record is one answer or failure in a harness's log, or a fault in one row of it.
type Record struct {
	// File is the log's name, followed by the member if the log is an archive.
	File string
	Line int
	// Model is empty if the log does not say.
	Model string
	// One of Submission and Fault is set.
	Submission *pb.Submission
	Fault      *pb.Rejection
}

// Records yields what read finds in the log of the given name, and ends with an error if the log as a
// whole is unusable.
func Records(name string, read func(*Log) error) iter.Seq2[Record, error] {
	return func(yield func(Record, error) bool) {
		l := &Log{Name: name, File: name, yield: yield}
		err := read(l)
		if l.release(); err == nil && l.Records == 0 {
			err = errors.New("the log holds no samples, so it answers no trial of any suite; have the harness log them, and let it finish at least one")
		}
		if err != nil && !l.stopped {
			yield(Record{}, fmt.Errorf("%s: %w", l.File, err))
		}
	}
}

// Log is the state of reading one file.
type Log struct {
	// Name is the file's. File, Line and Model go into the next record.
	Name, File, Model string
	// Records counts the records so far.
	Line, Records int
	// Err ends the reading of rows.
	Err error

	yield   func(Record, error) bool
	held    *Record
	stopped bool
}

// Reject records a fault in the current row.
func (l *Log) Reject(r *pb.Rejection) { l.emit(nil, r) }

func (l *Log) emit(s *pb.Submission, r *pb.Rejection) {
	l.release()
	l.Records, l.held = l.Records+1, &Record{File: l.File, Line: l.Line, Model: l.Model, Submission: s, Fault: r}
}

// release yields the record held back. One always is, in case the log names its model only at the end.
func (l *Log) release() {
	if l.held == nil || l.stopped {
		return
	}
	if l.held.Model = cmp.Or(l.held.Model, l.Model); !l.yield(*l.held, nil) {
		l.stopped, l.Err = true, io.EOF
	}
}

// Reply is a model's answer as a log has it.
type Reply struct {
	Text   Content
	Finish string
	Usage  Usage
	Cached bool
}

// Answer records the reply for a slot.
func (l *Log) Answer(slot *pb.Slot, r Reply) {
	u := r.Usage
	g := &pb.Generation{
		FinishReason: extractor.FinishReason(r.Finish), Cached: r.Cached,
		InputTokens: cmp.Or(u.Input, u.PromptTokens, u.Prompt), OutputTokens: cmp.Or(u.Output, u.CompletionTokens, u.Completion),
	}
	if u.Input != nil {
		*g.InputTokens += u.CacheRead + u.CacheCreation + u.InspectCacheRead + u.InspectCacheWritten
	}
	l.emit(&pb.Submission{
		Target:  &pb.Submission_Slot{Slot: slot},
		Content: &pb.Submission_Answer{Answer: &pb.Answer{Text: []byte(r.Text), Generation: g}},
	}, nil)
}

const maxFailureBytes = 1000

// Failure records that a slot got no answer. It masks keys, which providers echo in errors that would otherwise go on record.
func (l *Log) Failure(slot *pb.Slot, why Fault) {
	message := credential.Mask(string(why))
	message = strings.ToValidUTF8(message[:min(len(message), maxFailureBytes)], "")
	l.emit(&pb.Submission{Target: &pb.Submission_Slot{Slot: slot}, Content: &pb.Submission_Failure{Failure: &pb.Failure{Message: message}}}, nil)
}

// Row decodes one row and hands it on, or records why it cannot.
func Row[T any](l *Log, data []byte, use func(*T)) error {
	var decoded T
	err := logfile.Unmarshal(data, &decoded)
	if errors.Is(err, logfile.ErrTooManyElements) {
		l.Reject(reason.Reject(reason.TooLarge, "", "%s", err))
	} else if wrong, ok := errors.AsType[*json.SemanticError](err); ok {
		l.Reject(reason.Reject(reason.WrongType, fieldpath.Of(wrong.JSONPointer), "the harness writes another type here; give its log unedited"))
	} else if err != nil {
		l.Reject(reason.Reject(reason.InvalidJSON, "", "the row is not JSON, and may have been cut off; have the harness write it again"))
	} else {
		use(&decoded)
	}
	return l.Err
}

// Lines reads a format of JSON Lines, in which a broken row spoils no other.
func Lines[T any](l *Log, r io.Reader, use func(*T)) error {
	for value, err := range jsonfile.Values(r) {
		if l.Line = value.Line; value.TooLarge {
			l.Reject(reason.Reject(reason.TooLarge, "", "the row has more than %d bytes; shorten it", jsonfile.MaxValueBytes))
		} else if err == nil {
			err = Row(l, value.Data, use)
		}
		if err = cmp.Or(err, l.Err); err != nil {
			return err
		}
	}
	return nil
}

// Rows decodes each element of an array.
func Rows[T any](l *Log, s *logfile.Stream, use func(*T)) error {
	return s.Elements(func() error {
		value, err := s.Value()
		if err != nil {
			return err
		}
		l.Line = s.Line() - bytes.Count(value, []byte("\n"))
		return Row(l, value, use)
	})
}
