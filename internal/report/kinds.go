package report

import (
	"io"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/report/page"
)

// A kind is how one kind of report is presented. Only eee may be nil.
type kind struct {
	// noun names such a run in a message.
	noun string
	text func(t *text, r *Run, breakdowns []string)
	// csv and jsonl write the rows of several runs as one table.
	csv, jsonl func(io.Writer, []*Run) error
	// page fills in all but the title and the items. Its first finding says whether the run is complete.
	page func(*Run) *page.Report
	// items has one for each of those rows, in their order. It is nil if the reader lacks what they need.
	items   func(*Run) *page.Items
	eee     func(*Run) (eeeResults, error)
	compare func(a, b *Run, options CompareOptions) (Comparison, error)
}

var (
	preservationKind = kind{
		noun: "a run on a suite", text: (*text).preservation, csv: slotsCSV, jsonl: slotsJSONL,
		page: preservationPage, items: slotItems, eee: preservationEEE, compare: comparePreservation,
	}
	admissionKind = kind{
		noun: "an admission run", text: (*text).admission, csv: playsCSV, jsonl: playsJSONL,
		page: admissionPage, items: playItems, compare: compareAdmission,
	}
	gradedKind = kind{
		noun: "a run of results or observations", text: (*text).graded, csv: rowsCSV, jsonl: rowsJSONL,
		page: gradedPage, items: rowItems, eee: gradedEEE, compare: compareGraded,
	}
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

// WriteCSV writes a row for each slot, play, or observation and invariant. The runs must be of one kind,
// and have their Entries.
func WriteCSV(w io.Writer, runs ...*Run) error { return runs[0].kind().csv(w, runs) }

// WriteJSONL writes what WriteCSV does as JSON Lines, where values keep their types.
func WriteJSONL(w io.Writer, runs ...*Run) error { return runs[0].kind().jsonl(w, runs) }
