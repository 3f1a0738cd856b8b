// Package answerfile reads and writes the files that hold submissions: bare observations, lines that
// wrap one with its slot or key, and UNISON-StateBench's records.
package answerfile

import (
	"fmt"
	"io"
	"iter"
	"os"

	evidexv1 "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/jsonfile"
	"github.com/evidex-protocol/evidex/internal/reason"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// A Place is where a message starts.
type Place struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

func (p Place) String() string { return fmt.Sprintf("%s:%d", p.File, p.Line) }

// Describe spells a rejection of the message at p for people: place, field, cause and reason code.
func (p Place) Describe(r *evidexv1.Rejection) string {
	if r.GetField() == "" {
		return fmt.Sprintf("%s: %s (%s)", p, r.GetMessage(), r.GetReason())
	}
	return fmt.Sprintf("%s: %s: %s (%s)", p, r.GetField(), r.GetMessage(), r.GetReason())
}

// An Item is one message of a file. Decoding it is a separate step, so that it can run in parallel.
type Item struct {
	Place
	value jsonfile.Value
}

// Size returns the number of bytes that the item holds.
func (item Item) Size() int { return len(item.value.Data) }

// A Message is a decoded item.
type Message struct {
	Submission *evidexv1.Submission
	// RunID and Index name the entry that the line was written from, if `evidex get` wrote it.
	RunID string
	Index uint64
}

// Decode returns the item's submission, whose content is yet to be judged, or why the item holds
// none. It is safe for concurrent use.
func (item Item) Decode() (Message, *evidexv1.Rejection) {
	if item.value.TooLarge {
		return Message{}, reason.Reject(reason.TooLarge, "", "the message has more than %d bytes; shorten it", jsonfile.MaxValueBytes)
	}
	return decodeLine(item.value.Data)
}

// Read yields the messages of each file in turn. A bad message is an item like any other. The
// sequence ends with an error if a file cannot be read or holds nothing.
func Read(stdin io.Reader, paths ...string) iter.Seq2[Item, error] {
	return func(yield func(Item, error) bool) {
		for _, path := range paths {
			more := true
			err := readFile(stdin, path, func(item Item) bool {
				more = yield(item, nil)
				return more
			})
			if err != nil {
				yield(Item{}, err)
			}
			if err != nil || !more {
				return
			}
		}
	}
}

func readFile(r io.Reader, path string, yield func(Item) bool) error {
	if path != Stdin {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		r = file
	}
	empty := true
	for value, err := range jsonfile.Values(r) {
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		empty = false
		if !yield(Item{Place{path, value.Line}, value}) {
			return nil
		}
	}
	if empty {
		return fmt.Errorf("%s: the file holds no message; give JSON Lines, or a JSON array of objects", path)
	}
	return nil
}
