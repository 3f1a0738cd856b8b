package inspect

import (
	"bytes"
	"cmp"
	"io"
	"slices"
	"strings"

	"github.com/klauspost/compress/zip"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/formats/answerlog"
	"github.com/evidex-protocol/evidex/internal/formats/logfile"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
)

// ReadAnswers reads the answers in a .json log.
func ReadAnswers(l *answerlog.Log, r io.Reader) error { return (&answers{Log: l}).document(r) }

// ReadArchivedAnswers reads the answers in an .eval log: in place if source is a file, and otherwise
// from a copy of whole.
func ReadArchivedAnswers(l *answerlog.Log, source, whole io.Reader) error {
	file, err := logfile.Keep(l.Name, logfile.InspectArchive, source, whole)
	if err != nil {
		return err
	}
	defer file.Close()
	a, err := openArchive(file)
	if err != nil {
		return err
	}
	return (&answers{Log: l}).archive(a)
}

type answers struct {
	*answerlog.Log
	numbered map[string]bool // whether each sample id was a number
}

type answerSample struct {
	ID     answerlog.ID `json:"id"`
	Epoch  uint32       `json:"epoch"`
	Output struct {
		Completion *answerlog.Content `json:"completion"`
		Error      answerlog.Fault    `json:"error"`
		Usage      answerlog.Usage    `json:"usage"`
		Choices    []struct {
			StopReason string `json:"stop_reason"`
			Message    struct {
				Content answerlog.Content `json:"content"`
			} `json:"message"`
		} `json:"choices"`
	} `json:"output"`
	Error        answerlog.Fault `json:"error"`
	Invalidation *struct{}       `json:"invalidation"`
	Limit        *struct {
		Type string `json:"type"`
	} `json:"limit"`
	Events      []answerEvent     `json:"events"`
	Attachments map[string]string `json:"attachments"`
}

type answerEvent struct {
	Cache answerlog.Content `json:"cache"`
}

// distinct refuses an id that reads like an earlier one of the other type, as 1 and "1" do.
func (l *answers) distinct(sample answerlog.ID) bool {
	if l.numbered == nil {
		l.numbered = map[string]bool{}
	}
	if wasNumber, seen := l.numbered[sample.Text]; seen && wasNumber != sample.IsNumber {
		l.Reject(reason.Reject(reason.Conflict, "id", "%s is the id of two samples, once as a number and once as a string; use the ids that 'evidex trials' writes", reason.Quote(sample.Text)))
		return false
	}
	l.numbered[sample.Text] = sample.IsNumber
	return true
}

func (l *answers) sample(s *answerSample) {
	slot, out := &pb.Slot{TrialId: s.ID.Text, Repetition: max(s.Epoch, 1) - 1}, s.Output
	var r answerlog.Reply
	if len(out.Choices) > 0 {
		r = answerlog.Reply{Text: out.Choices[0].Message.Content, Finish: out.Choices[0].StopReason}
	}
	if out.Completion != nil {
		r.Text = cmp.Or(*out.Completion, r.Text)
	}
	if key, ok := strings.CutPrefix(string(r.Text), "attachment://"); ok {
		r.Text = cmp.Or(answerlog.Content(s.Attachments[key]), r.Text)
	}
	switch silent := len(out.Choices) == 0 && r.Text == ""; {
	case !l.distinct(s.ID):
	case s.Invalidation != nil:
		l.Failure(slot, "the sample was invalidated")
	case out.Error != "" && r.Finish != "content_filter" && r.Finish != "model_length", silent && s.Error != "":
		l.Failure(slot, cmp.Or(out.Error, s.Error))
	case s.Error != "" && r.Text == "":
		l.Failure(slot, s.Error)
	case silent && s.Limit != nil:
		l.Failure(slot, answerlog.Fault("the sample hit Inspect's "+s.Limit.Type+" limit before the model answered"))
	case silent:
		l.Failure(slot, "the sample has no output")
	default:
		r.Usage, r.Cached = out.Usage, slices.ContainsFunc(s.Events, func(e answerEvent) bool { return e.Cache == "read" })
		l.Answer(slot, r)
	}
}

// document reads a .json log, or the header of an archive.
func (l *answers) document(r io.Reader) error {
	s := logfile.NewDocument(r)
	return s.Members(func(name string) error {
		switch name {
		case "eval":
			return s.Members(func(name string) error {
				if name == "model" {
					return s.Decode(&l.Model)
				}
				return nil
			})
		case "samples":
			return answerlog.Rows(l.Log, s, l.sample)
		}
		return nil
	})
}

func (l *answers) archive(a *archive) error {
	err := l.member(a.header, l.document)
	for _, f := range a.samples {
		if err != nil {
			break
		}
		use := l.sample
		if a.superseded(f) {
			use = func(s *answerSample) { l.distinct(s.ID) }
		}
		err = l.member(f, func(r io.Reader) error {
			data := bytes.NewBuffer(make([]byte, 0, f.UncompressedSize64+bytes.MinRead))
			if _, err := data.ReadFrom(r); err != nil {
				return err
			}
			return answerlog.Row(l.Log, data.Bytes(), use)
		})
	}
	return err
}

func (l *answers) member(f *zip.File, read func(io.Reader) error) error {
	l.File, l.Line = l.Name+"/"+reason.Quote(f.Name), 1
	if f.UncompressedSize64 > logfile.MaxSampleBytes { // The zip package refuses a member that outgrows this size.
		return logfile.ErrTooLarge
	}
	r, err := f.Open()
	if err != nil {
		return err
	}
	defer r.Close()
	if err := read(r); err != nil {
		return err
	}
	l.File = l.Name
	return nil
}
