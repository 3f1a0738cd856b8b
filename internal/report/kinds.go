package report

import (
	"errors"
	"io"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
)

// A kind is how one kind of report is presented. What it leaves nil, such a run cannot be exported as.
type kind struct {
	// noun names such a run in a message.
	noun string
	text func(t *text, r *Run, breakdowns []string)
	// csv and jsonl write the rows of several runs as one table.
	csv, jsonl func(io.Writer, []*Run) error
	eee        func(*Run) (eeeResults, error)
	compare    func(a, b *Run, options CompareOptions) (Comparison, error)
}

var (
	preservationKind = kind{noun: "a run on a suite", text: (*text).preservation, csv: slotsCSV, jsonl: slotsJSONL, eee: preservationEEE, compare: comparePreservation}
	admissionKind    = kind{noun: "an admission run", text: (*text).admission, compare: compareAdmission}
	gradedKind       = kind{noun: "a run of results or observations", text: (*text).graded, csv: rowsCSV, jsonl: rowsJSONL, eee: gradedEEE, compare: compareGraded}
)

func (r *Run) kind() *kind {
	switch r.Report.GetBody().(type) {
	case *pb.Report_Preservation:
		return &preservationKind
	case *pb.Report_Admission:
		return &admissionKind
	}
	return &gradedKind
}

// WriteText writes the report for a terminal, with a table for each of the named Breakdowns that it has.
func WriteText(w io.Writer, r *Run, breakdowns ...string) error {
	var t text
	r.kind().text(&t, r, breakdowns)
	t.sheet(doubtSheet(r))
	return t.flushTo(w)
}

// WriteCSV writes a row for each slot, or for each observation and invariant. The runs must be of one kind,
// and have their Entries.
func WriteCSV(w io.Writer, runs ...*Run) error { return writeRows(w, runs, runs[0].kind().csv) }

// WriteJSONL writes what WriteCSV does as JSON Lines, where values keep their types.
func WriteJSONL(w io.Writer, runs ...*Run) error { return writeRows(w, runs, runs[0].kind().jsonl) }

func writeRows(w io.Writer, runs []*Run, write func(io.Writer, []*Run) error) error {
	if write == nil {
		return errors.New(runs[0].kind().noun + " has no rows; 'evidex get' prints its results")
	}
	return write(w, runs)
}
