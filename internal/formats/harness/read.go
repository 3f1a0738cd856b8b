package harness

import (
	"errors"
	"io"
	"iter"

	"github.com/evidex-protocol/evidex/internal/formats/answerlog"
	"github.com/evidex-protocol/evidex/internal/formats/batch"
	"github.com/evidex-protocol/evidex/internal/formats/inspect"
	"github.com/evidex-protocol/evidex/internal/formats/lmeval"
	"github.com/evidex-protocol/evidex/internal/formats/logfile"
	"github.com/evidex-protocol/evidex/internal/formats/promptfoo"
)

// Read tells from its content whether r is a harness's log. If so, it returns the records, which are
// read as they are drawn, and end with an error if the log as a whole is unusable. If not, it returns
// nil and a reader of all that r held. The name is for messages, and for finding lm-eval's model.
func Read(name string, r io.Reader) (iter.Seq2[answerlog.Record, error], io.Reader) {
	format, whole := logfile.Tell(r)
	if format == logfile.InspectArchive {
		return answerlog.Records(name, func(l *answerlog.Log) error { return inspect.ReadArchivedAnswers(l, r, whole) }), nil
	}
	read := readers[format]
	if read == nil {
		return nil, whole
	}
	return answerlog.Records(name, func(l *answerlog.Log) error { return read(l, whole) }), nil
}

type reader func(*answerlog.Log, io.Reader) error

var readers = map[logfile.Format]reader{
	logfile.InspectDocument:   inspect.ReadAnswers,
	logfile.InspectManifest:   refuse(inspect.ErrManifest.Error()),
	logfile.PromptfooDocument: promptfoo.ReadAnswers,
	logfile.PromptfooLines:    promptfoo.ReadAnswerLines,
	logfile.LMEvalSamples:     lmeval.ReadAnswers,
	logfile.LMEvalResults:     refuse("these are lm-eval's totals; give the samples_*.jsonl file that --log_samples writes beside them"),
	logfile.BatchResults:      batch.ReadAnswers,
	logfile.BatchRequests:     refuse("this is a batch of requests; give the file of results that the provider returns"),
}

func refuse(message string) reader {
	return func(*answerlog.Log, io.Reader) error { return errors.New(message) }
}
