package exchange

import (
	"fmt"

	"github.com/spf13/cobra"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
)

func addStrictTextFlag(cmd *cobra.Command, strict *bool) {
	cmd.Flags().BoolVar(strict, "strict-text", false, "also refuse a message whose explanation is only doubted")
}

// doubted is what may override the fields in an explanation that the text rule passes.
type doubted struct {
	explanation string
	doubts      []*pb.Doubt
}

func (d doubted) describe(doubt *pb.Doubt) string {
	fault := "give this field another value"
	if doubt.GetField() == "explanation" {
		fault = "tell the reader how to treat the fields"
	}
	return fmt.Sprintf("the explanation may %s: %s", fault, reason.Quote(d.explanation[doubt.GetSpan().GetStart():doubt.GetSpan().GetEnd()]))
}

// lines returns a line for each doubt about the message at a place.
func (d doubted) lines(place fmt.Stringer) (lines []string) {
	for _, doubt := range d.doubts {
		lines = append(lines, fmt.Sprintf("%s: doubt: %s: %s", place, doubt.GetField(), d.describe(doubt)))
	}
	return lines
}

// refusal returns how --strict-text refuses the message, or nil if there is no doubt.
func (d doubted) refusal() *pb.Rejection {
	if len(d.doubts) == 0 {
		return nil
	}
	doubt := d.doubts[0]
	r := reason.Reject(reason.TextOverridesField, doubt.GetField(), "%s; reword or drop that text, or leave out --strict-text", d.describe(doubt))
	r.Span = doubt.GetSpan()
	return r
}

// doubtCount ends a summary, if any accepted message is doubted.
func doubtCount(n int) string {
	if n == 0 {
		return ""
	}
	return fmt.Sprintf("; %d accepted with a doubt", n)
}
