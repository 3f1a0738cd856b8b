package report

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
)

// maxLines bounds each list on a terminal. JSON and HTML hold more.
const maxLines = 10

// text is lines of cells, whose columns are aligned within each section.
type text struct{ lines bytes.Buffer }

func (t *text) row(cells ...string) { t.lines.WriteString(strings.Join(cells, "\t") + "\n") }

func (t *text) section(cells ...string) {
	t.lines.WriteString("\n")
	t.row(cells...)
}

// more ends a list of which only some items were shown.
func (t *text) more(shown int, total uint64) {
	if total > uint64(shown) {
		t.row(fmt.Sprintf("  and %d more", total-uint64(shown)))
	}
}

func (t *text) flushTo(w io.Writer) error {
	var aligned, trimmed bytes.Buffer
	table := tabwriter.NewWriter(&aligned, 0, 0, 2, ' ', 0)
	_, _ = t.lines.WriteTo(table) // Buffers do not fail.
	_ = table.Flush()
	for line := range bytes.Lines(aligned.Bytes()) {
		trimmed.Write(bytes.TrimRight(line, " \n"))
		trimmed.WriteByte('\n')
	}
	_, err := trimmed.WriteTo(w)
	return err
}
