package evidence

import (
	"context"
	"errors"
	"fmt"
	"os"

	"google.golang.org/grpc/codes"

	"github.com/evidex-protocol/evidex/client"
	"github.com/evidex-protocol/evidex/internal/cli/command"
	"github.com/evidex-protocol/evidex/internal/cli/connect"
	"github.com/evidex-protocol/evidex/internal/formats/answerfile"
	"github.com/evidex-protocol/evidex/internal/report"
	"github.com/evidex-protocol/evidex/internal/transfer/bundle"
	"github.com/evidex-protocol/evidex/internal/transfer/verify"
)

// Depth is how much of a run a command wants beyond its report. A reader that may not see that much
// gets less, so check the fields of the report.Run.
type Depth int

// The depths, each of which includes the one before.
const (
	FiguresOnly Depth = iota // Report and Suite
	WithSlots                // and Scorer
	WithAnswers              // and Entries
)

// Source says where the runs that a command's arguments name are found.
type Source struct {
	Store *connect.Store
	// Answers is nil for a command that takes no files of answers.
	Answers *Answers
	// Size, unless it is zero, asks for a run as it stood with that many entries.
	Size uint64
}

// Open returns the run that an argument names: a bundle, a file of answers, or else a run of the store's.
func (s Source) Open(ctx context.Context, env *command.Env, name string, d Depth) (*report.Run, error) {
	info, err := os.Stat(name)
	switch isFile := err == nil && !info.IsDir() || name == answerfile.Stdin; {
	case isBundle(name):
		return s.openBundle(ctx, env, name, d)
	case isFile && s.Answers != nil && s.Answers.Suite != "":
		run, _, err := s.Answers.Score(ctx, env, s.Store, []string{name}, d)
		return run, err
	case isFile && s.Answers != nil:
		return nil, fmt.Errorf("%s is a file, not the id of a run; if it holds answers, give --suite too", name)
	case isFile:
		return nil, fmt.Errorf("%s is a file, not the id of a run; if it holds answers, use 'evidex score'", name)
	}
	c, closeStore, err := s.Store.Open(ctx, env)
	if err != nil {
		return nil, err
	}
	defer closeStore()
	id, err := connect.RunID(ctx, c, name)
	if err != nil {
		return nil, err
	}
	return fetchRun(ctx, c, id, s.Size, d)
}

func fetchRun(ctx context.Context, c *client.Client, runID string, size uint64, d Depth) (*report.Run, error) {
	served, err := c.Report(ctx, runID, size)
	if err != nil {
		return nil, err
	}
	run := &report.Run{Report: served}
	if served.GetPreservation() == nil {
		return run, nil
	}
	described, err := c.Run(ctx, runID)
	if err != nil {
		return nil, err
	}
	if run.Suite, err = downloadSuite(ctx, c, client.SuiteOf(described)); err != nil || d == FiguresOnly {
		return run, UnlessWithheld(err)
	}
	replayed, err := report.Replay(ctx, run.Suite, c.Entries(ctx, runID, 0), served.GetSize(), d == WithAnswers)
	if err != nil {
		return run, UnlessWithheld(err)
	}
	return replayed, nil
}

// UnlessWithheld drops the error of a reader that may see a run's report, but not what lies behind it.
func UnlessWithheld(err error) error {
	if e, ok := errors.AsType[*client.Error](err); ok && (e.Code == codes.PermissionDenied || e.Code == codes.NotFound) {
		return nil
	}
	return err
}

// openBundle is Open for a bundle.
func (s Source) openBundle(ctx context.Context, env *command.Env, path string, d Depth) (*report.Run, error) {
	v, err := SoundBundle(ctx, env, path)
	if err != nil {
		return nil, err
	}
	keys, err := TrustedKeys(&s.Store.Folder)
	if err != nil {
		return nil, err
	}
	if unknown := v.Untrusted(keys); len(unknown) > 0 {
		env.Notef("warning: the provenance of %s is not established; see 'evidex verify'\n", path)
	}
	if s.Size == 0 && (d == FiguresOnly || v.Suite == nil) {
		return &report.Run{Report: v.Report, Suite: v.Suite}, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	parts, err := bundle.Open(file)
	if err == nil {
		_, err = verify.ReadSuite(parts)
	}
	if err != nil {
		return nil, err
	}
	return report.Replay(ctx, v.Suite, parts.Entries(), s.Size, d == WithAnswers)
}
