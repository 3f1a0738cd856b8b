// Package logfile opens the logs of other tools, tells their format by content, and streams their JSON.
package logfile

import (
	"bufio"
	"bytes"
	"io"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/evidex-protocol/evidex/internal/base/jsonfile"
)

// Format is what a file holds, as told by its content.
type Format int

// The formats. Other is any file that is none of the rest, such as one of observations.
const (
	Other Format = iota
	InspectArchive
	InspectDocument
	PromptfooDocument
	PromptfooLines
	LMEvalSamples
	LMEvalResults
	BatchResults
	BatchRequests
)

// Tell returns the format of r, and a reader of all that r held.
func Tell(r io.Reader) (Format, io.Reader) {
	var head bytes.Buffer
	source := bufio.NewReader(io.TeeReader(io.LimitReader(r, jsonfile.MaxValueBytes), &head))
	format := InspectArchive
	if magic, _ := source.Peek(4); string(magic) != "PK\x03\x04" {
		format = recognize(Lenient(source))
	}
	return format, io.MultiReader(&head, r)
}

// signatures tell a format by members of its first object. The first to be complete wins.
var signatures = []struct {
	members []string
	format  Format
}{
	{[]string{"trial_id"}, Other},
	{[]string{"observation"}, Other},
	{[]string{"invariants"}, Other},
	{[]string{"eval", "status"}, InspectDocument},
	{[]string{"eval", "plan"}, InspectDocument},
	{[]string{"evalId"}, PromptfooDocument},
	{[]string{"results", "shareableUrl"}, PromptfooDocument},
	{[]string{"promptIdx", "testIdx"}, PromptfooLines},
	{[]string{"doc_id", "resps"}, LMEvalSamples},
	{[]string{"custom_id", "response"}, BatchResults},
	{[]string{"custom_id", "error"}, BatchResults},
	{[]string{"custom_id", "result"}, BatchResults},
	{[]string{"custom_id", "body"}, BatchRequests},
	{[]string{"requests"}, BatchRequests},
	{[]string{"results", "configs"}, LMEvalResults},
}

func recognize(r io.Reader) Format {
	dec := jsontext.NewDecoder(r, Tolerant)
	if dec.PeekKind() == '[' {
		_, _ = dec.ReadToken()
	}
	var found Format
	has := map[string]bool{}
	_ = Members(dec, func(member string) error {
		has[member] = true
		for _, s := range signatures {
			if has[s.members[0]] && has[s.members[len(s.members)-1]] {
				found = s.format
				return io.EOF
			}
		}
		return dec.SkipValue()
	})
	return found
}
