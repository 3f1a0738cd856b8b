package harness

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/base/credential"
	"github.com/evidex-protocol/evidex/internal/base/jsonfile"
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

// Read tells from its content whether r is a harness's log. If so, it returns the records, which are
// read as they are drawn, and end with an error if the log as a whole is unusable. If not, it returns
// nil and a reader of all that r held. The name is for messages, and for finding lm-eval's model.
func Read(name string, r io.Reader) (iter.Seq2[Record, error], io.Reader) {
	var head bytes.Buffer
	source := bufio.NewReader(io.TeeReader(io.LimitReader(r, jsonfile.MaxValueBytes), &head))
	read := func(l *log, whole io.Reader) error { return l.inspectArchive(r, whole) }
	if magic, _ := source.Peek(4); string(magic) != "PK\x03\x04" {
		read = recognize(lenient(source))
	}
	whole := io.MultiReader(&head, r)
	if read == nil {
		return nil, whole
	}
	return func(yield func(Record, error) bool) {
		l := &log{name: name, file: name, yield: yield}
		err := read(l, whole)
		if l.release(); err == nil && l.records == 0 {
			err = errors.New("the log holds no samples, so it answers no trial of any suite; have the harness log them, and let it finish at least one")
		}
		if err != nil && !l.stopped {
			yield(Record{}, fmt.Errorf("%s: %w", l.file, err))
		}
	}, nil
}

type format func(*log, io.Reader) error

func refuse(message string) format { return func(*log, io.Reader) error { return errors.New(message) } }

var requests = refuse("this is a batch of requests; give the file of results that the provider returns")

// signatures tell a format by members of its first object. The first to be complete wins.
var signatures = []struct {
	members []string
	read    format
}{
	{[]string{"trial_id"}, nil},
	{[]string{"observation"}, nil},
	{[]string{"invariants"}, nil},
	{[]string{"eval", "status"}, (*log).inspectDocument},
	{[]string{"eval", "plan"}, (*log).inspectDocument},
	{[]string{"evalId"}, (*log).promptfooDocument},
	{[]string{"results", "shareableUrl"}, (*log).promptfooDocument},
	{[]string{"promptIdx", "testIdx"}, lines((*log).promptfooRow)},
	{[]string{"doc_id", "resps"}, lines((*log).lmEvalRow)},
	{[]string{"custom_id", "response"}, lines((*log).batchResult)},
	{[]string{"custom_id", "error"}, lines((*log).batchResult)},
	{[]string{"custom_id", "result"}, lines((*log).batchResult)},
	{[]string{"custom_id", "body"}, requests},
	{[]string{"requests"}, requests},
	{[]string{"results", "configs"}, refuse("these are lm-eval's totals; give the samples_*.jsonl file that --log_samples writes beside them")},
}

func recognize(r io.Reader) format {
	dec := jsontext.NewDecoder(r, tolerant)
	if dec.PeekKind() == '[' {
		_, _ = dec.ReadToken()
	}
	var found format
	has := map[string]bool{}
	_ = members(dec, func(member string) error {
		has[member] = true
		for _, s := range signatures {
			if has[s.members[0]] && has[s.members[len(s.members)-1]] {
				found = s.read
				return io.EOF
			}
		}
		return dec.SkipValue()
	})
	return found
}

// log is the state of reading one file.
type log struct {
	name, file, model string
	line, records     int
	yield             func(Record, error) bool
	held              *Record
	stopped           bool
	// err ends the reading of rows.
	err error

	numbered map[string]bool // whether each of Inspect's sample ids was a number
	repeats  map[slot]uint32 // promptfoo's rows so far
	column   string          // promptfoo's provider and prompt
}

func (l *log) emit(s *pb.Submission, r *pb.Rejection) {
	l.release()
	l.records, l.held = l.records+1, &Record{File: l.file, Line: l.line, Model: l.model, Submission: s, Fault: r}
}

// release yields the record held back. One always is, in case the log names its model only at the end.
func (l *log) release() {
	if l.held == nil || l.stopped {
		return
	}
	if l.held.Model = cmp.Or(l.held.Model, l.model); !l.yield(*l.held, nil) {
		l.stopped, l.err = true, io.EOF
	}
}

type reply struct {
	text   content
	finish string
	usage  usage
	cached bool
}

func (l *log) answer(slot *pb.Slot, r reply) {
	u := r.usage
	g := &pb.Generation{
		FinishReason: extractor.FinishReason(r.finish), Cached: r.cached,
		InputTokens: cmp.Or(u.Input, u.PromptTokens, u.Prompt), OutputTokens: cmp.Or(u.Output, u.CompletionTokens, u.Completion),
	}
	if u.Input != nil {
		*g.InputTokens += u.CacheRead + u.CacheCreation + u.InspectCacheRead + u.InspectCacheWritten
	}
	l.emit(&pb.Submission{
		Target:  &pb.Submission_Slot{Slot: slot},
		Content: &pb.Submission_Answer{Answer: &pb.Answer{Text: []byte(r.text), Generation: g}},
	}, nil)
}

const maxFailureBytes = 1000

// failure masks keys, which providers echo in errors that would otherwise go on record.
func (l *log) failure(slot *pb.Slot, why fault) {
	message := credential.Mask(string(why))
	message = strings.ToValidUTF8(message[:min(len(message), maxFailureBytes)], "")
	l.emit(&pb.Submission{Target: &pb.Submission_Slot{Slot: slot}, Content: &pb.Submission_Failure{Failure: &pb.Failure{Message: message}}}, nil)
}

// row decodes one row and hands it on, or records why it cannot.
func row[T any](l *log, data []byte, use func(*log, *T)) error {
	var decoded T
	err := json.Unmarshal(data, &decoded, tolerant)
	if wrong, ok := errors.AsType[*json.SemanticError](err); ok {
		l.emit(nil, reason.Reject(reason.WrongType, jsonfile.Path(wrong.JSONPointer), "the harness writes another type here; give its log unedited"))
	} else if err != nil {
		l.emit(nil, reason.Reject(reason.InvalidJSON, "", "the row is not JSON, and may have been cut off; have the harness write it again"))
	} else {
		use(l, &decoded)
	}
	return l.err
}

// lines reads a format of JSON Lines, in which a broken row spoils no other.
func lines[T any](use func(*log, *T)) format {
	return func(l *log, r io.Reader) error {
		for value, err := range jsonfile.Values(lenient(r)) {
			if l.line = value.Line; value.TooLarge {
				l.emit(nil, reason.Reject(reason.TooLarge, "", "the row has more than %d bytes; shorten it", jsonfile.MaxValueBytes))
			} else if err == nil {
				err = row(l, value.Data, use)
			}
			if err = cmp.Or(err, l.err); err != nil {
				return err
			}
		}
		return nil
	}
}

// content is a message's text: a string, a list of parts of which only text counts, or JSON that a
// harness has already parsed.
type content string

func (c *content) UnmarshalJSON(data []byte) error {
	var parts []struct {
		Type string `json:"type"`
		Text string `json:"text"`
	}
	switch {
	case json.Unmarshal(data, (*string)(c), tolerant) == nil:
	case json.Unmarshal(data, &parts, tolerant) == nil && (len(parts) == 0 || parts[0].Type != ""):
		var text strings.Builder
		for _, part := range parts {
			if part.Type == "text" {
				text.WriteString(part.Text)
			}
		}
		*c = content(text.String())
	default:
		*c = content(data)
	}
	return nil
}

// fault is an error's message, however deeply it is wrapped. It is empty for null.
type fault string

func (f *fault) UnmarshalJSON(data []byte) error {
	var wrapped struct {
		Message string `json:"message"`
		Error   struct {
			Message string `json:"message"`
		} `json:"error"`
	}
	if json.Unmarshal(data, (*string)(f), tolerant) != nil {
		_ = json.Unmarshal(data, &wrapped, tolerant)
		*f = fault(cmp.Or(wrapped.Message, wrapped.Error.Message, string(data)))
	}
	return nil
}

// id is a sample's name, which a harness may write as a number.
type id struct {
	text     string
	isNumber bool
}

func (i *id) UnmarshalJSON(data []byte) error {
	if i.isNumber = jsontext.Value(data).Kind() == '0'; i.isNumber {
		i.text = string(data)
		return nil
	}
	return json.Unmarshal(data, &i.text)
}
