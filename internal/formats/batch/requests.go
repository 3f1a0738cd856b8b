// Package batch writes requests for the batch APIs of providers, and reads their results.
package batch

import (
	"cmp"
	"fmt"
	"io"
	"iter"
	"regexp"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
)

type object = map[string]any

// Format is a provider's format for many requests at once.
type Format struct {
	// API names the provider whose request bodies it holds.
	API                   string
	maxRequests, maxBytes int
	head, separator, tail string
	wrap                  func(id string, body jsontext.Value) object
}

// Formats holds the batch formats by name.
var Formats = map[string]*Format{
	"openai-batch": {"openai", 50_000, 200e6, "", "\n", "\n", func(id string, body jsontext.Value) object {
		return object{"custom_id": id, "method": "POST", "url": "/v1/chat/completions", "body": body}
	}},
	"anthropic-batch": {"anthropic", 100_000, 256e6, "{\"requests\":[\n", ",\n", "\n]}\n", func(id string, body jsontext.Value) object {
		return object{"custom_id": id, "params": body}
	}},
}

// Parts yields a function that writes each batch, as many as the provider's limits make necessary.
// Call each before drawing the next, and stop at the first error.
func (b *Format) Parts(trials iter.Seq2[*pb.Trial, error], repetitions uint32, body func(*pb.Trial) ([]byte, error)) iter.Seq[func(io.Writer) error] {
	return func(yield func(func(io.Writer) error) bool) {
		next, stop := iter.Pull2(b.requests(trials, repetitions, body))
		defer stop()
		request, err, more := next()
		part := func(w io.Writer) error {
			before, size := b.head, len(b.tail)
			for n := 0; more && err == nil && n < b.maxRequests; n++ {
				if size += len(before) + len(request); size > b.maxBytes && n > 0 {
					break
				}
				if _, err := fmt.Fprintf(w, "%s%s", before, request); err != nil {
					return err
				}
				before = b.separator
				request, err, more = next()
			}
			if err == nil {
				_, err = io.WriteString(w, b.tail)
			}
			return err
		}
		for more {
			if !yield(part) {
				return
			}
		}
	}
}

func (b *Format) requests(trials iter.Seq2[*pb.Trial, error], repetitions uint32, body func(*pb.Trial) ([]byte, error)) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		for t, err := range trials {
			var content []byte
			if err == nil {
				content, err = body(t)
			}
			for repetition := range repetitions {
				id, invalid := customID(t.GetTrialId(), repetition)
				request, unwritable := json.Marshal(b.wrap(id, content), json.Deterministic(true))
				if err = cmp.Or(err, invalid, unwritable); !yield(request, err) || err != nil {
					return
				}
			}
		}
	}
}

var (
	validCustomID = regexp.MustCompile(`^[A-Za-z0-9_-]{1,64}$`)
	repeatedID    = regexp.MustCompile(`^(.+)__r(\d{1,9})$`)
)

// customID names a slot. A first repetition is just its trial, unless that could be read as another.
func customID(trial string, repetition uint32) (string, error) {
	id := trial
	if repetition > 0 || repeatedID.MatchString(trial) {
		id = fmt.Sprintf("%s__r%d", trial, repetition)
	}
	if !validCustomID.MatchString(id) {
		return "", fmt.Errorf("the trial id %q cannot name a request in a batch; use at most 48 letters, digits, _ and -", trial)
	}
	return id, nil
}

func slotOf(customID string) *pb.Slot {
	match := repeatedID.FindStringSubmatch(customID)
	if match == nil {
		return &pb.Slot{TrialId: customID}
	}
	repetition, _ := strconv.Atoi(match[2])
	return &pb.Slot{TrialId: match[1], Repetition: uint32(repetition)}
}
