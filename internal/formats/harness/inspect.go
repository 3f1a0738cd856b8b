package harness

import (
	"archive/zip"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/klauspost/compress/zstd"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
)

type inspectSample struct {
	ID     id     `json:"id"`
	Epoch  uint32 `json:"epoch"`
	Output struct {
		Completion *content `json:"completion"`
		Error      fault    `json:"error"`
		Usage      usage    `json:"usage"`
		Choices    []struct {
			StopReason string `json:"stop_reason"`
			Message    struct {
				Content content `json:"content"`
			} `json:"message"`
		} `json:"choices"`
	} `json:"output"`
	Error        fault     `json:"error"`
	Invalidation *struct{} `json:"invalidation"`
	Limit        *struct {
		Type string `json:"type"`
	} `json:"limit"`
	Events      []inspectEvent    `json:"events"`
	Attachments map[string]string `json:"attachments"`
}

type inspectEvent struct {
	Cache any `json:"cache"`
}

// distinct refuses an id that reads like an earlier one of the other type, as 1 and "1" do.
func (l *log) distinct(sample id) bool {
	if l.numbered == nil {
		l.numbered = map[string]bool{}
	}
	if wasNumber, seen := l.numbered[sample.text]; seen && wasNumber != sample.isNumber {
		l.emit(nil, reason.Reject(reason.Conflict, "id", "%s is the id of two samples, once as a number and once as a string; use the ids that 'evidex trials' writes", reason.Quote(sample.text)))
		return false
	}
	l.numbered[sample.text] = sample.isNumber
	return true
}

func (l *log) inspectSample(s *inspectSample) {
	slot, out := &pb.Slot{TrialId: s.ID.text, Repetition: max(s.Epoch, 1) - 1}, s.Output
	var r reply
	if len(out.Choices) > 0 {
		r = reply{text: out.Choices[0].Message.Content, finish: out.Choices[0].StopReason}
	}
	if out.Completion != nil {
		r.text = cmp.Or(*out.Completion, r.text)
	}
	if key, ok := strings.CutPrefix(string(r.text), "attachment://"); ok {
		r.text = cmp.Or(content(s.Attachments[key]), r.text)
	}
	switch silent := len(out.Choices) == 0 && r.text == ""; {
	case !l.distinct(s.ID):
	case s.Invalidation != nil:
		l.failure(slot, "the sample was invalidated")
	case out.Error != "" && r.finish != "content_filter" && r.finish != "model_length", silent && s.Error != "":
		l.failure(slot, cmp.Or(out.Error, s.Error))
	case s.Error != "" && r.text == "":
		l.failure(slot, s.Error)
	case silent && s.Limit != nil:
		l.failure(slot, fault("the sample hit Inspect's "+s.Limit.Type+" limit before the model answered"))
	case silent:
		l.failure(slot, "the sample has no output")
	default:
		r.usage, r.cached = out.Usage, slices.ContainsFunc(s.Events, func(e inspectEvent) bool { return e.Cache == "read" })
		l.answer(slot, r)
	}
}

// inspectDocument reads a .json log, or the header of an archive.
func (l *log) inspectDocument(r io.Reader) error {
	d := newDocument(r)
	return d.explain(members(d.Decoder, func(name string) error {
		switch name {
		case "eval":
			return members(d.Decoder, func(name string) error {
				if name == "model" {
					return json.UnmarshalDecode(d.Decoder, &l.model)
				}
				return d.SkipValue()
			})
		case "samples":
			return rows(l, d, (*log).inspectSample)
		}
		return d.SkipValue()
	}))
}

// inspectArchive reads an .eval log: in place if source is a file, and otherwise from a copy of whole.
func (l *log) inspectArchive(source, whole io.Reader) error {
	file, _ := source.(*os.File)
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		if file, err = os.CreateTemp("", "evidex-log-"); err != nil {
			return err
		}
		defer os.Remove(file.Name())
		defer file.Close()
		if _, err := io.Copy(file, whole); err != nil {
			return err
		}
		if info, err = file.Stat(); err != nil {
			return err
		}
	}
	archive, err := zip.NewReader(file, info.Size())
	if err != nil {
		return fmt.Errorf("the archive is broken or still being written (%w); wait for Inspect, or try 'inspect log recover'", err)
	}
	archive.RegisterDecompressor(zstd.ZipMethodWinZip, zstd.ZipDecompressor())
	return l.inspectMembers(archive.File)
}

func (l *log) inspectMembers(files []*zip.File) error {
	latest := map[string]*zip.File{} // A sample that was queued again repeats its name.
	for _, f := range files {
		if latest[f.Name] = f; strings.HasPrefix(f.Name, "samples/") && path.Base(f.Name) == "sample.json" {
			return errors.New("this log stores its samples in chunks, which evidex does not read; give the log that it was converted from")
		}
	}
	header := cmp.Or(latest["header.json"], latest["_journal/start.json"]) // An unfinished log has only the second.
	if header == nil {
		return errors.New("this archive is not an Inspect log; unpack it, and give the files of answers")
	}
	err := l.member(header, l.inspectDocument)
	for _, f := range files {
		if err != nil || !strings.HasPrefix(f.Name, "samples/") || !strings.HasSuffix(f.Name, ".json") {
			continue
		}
		use := (*log).inspectSample
		if latest[f.Name] != f {
			use = func(l *log, s *inspectSample) { l.distinct(s.ID) }
		}
		err = l.member(f, func(r io.Reader) error {
			data, err := io.ReadAll(lenient(r))
			if err != nil {
				return err
			}
			return row(l, data, use)
		})
	}
	return err
}

func (l *log) member(f *zip.File, read func(io.Reader) error) error {
	l.file, l.line = l.name+"/"+reason.Quote(f.Name), 1
	if f.UncompressedSize64 > maxSampleBytes { // The zip package refuses a member that outgrows this size.
		return errTooLarge
	}
	r, err := f.Open()
	if err != nil {
		return err
	}
	defer r.Close()
	if err := read(r); err != nil {
		return err
	}
	l.file = l.name
	return nil
}
