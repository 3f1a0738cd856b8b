package wiresize_test

import (
	"fmt"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/base/wiresize"
)

func TestPartsFitAndMergeToTheWhole(t *testing.T) {
	body := &pb.PreservationReport{Complete: true, ByCase: map[string]*pb.Figures{}, Leaks: new(pb.Incidents)}
	for i := range 300 {
		body.ByCase[fmt.Sprint("case-", i)] = &pb.Figures{Metrics: map[string]*pb.Metric{strings.Repeat("m", i%50): {}}}
		body.Leaks.Incidents = append(body.Leaks.Incidents, &pb.Incident{Index: uint64(i), Actions: []string{strings.Repeat("a", i%200)}})
	}
	whole := &pb.Report{Size: 7, Sealed: true, Body: &pb.Report_Preservation{Preservation: body}}
	before := proto.Clone(whole)
	for limit := 600; limit < 2*proto.Size(whole); limit += limit / 2 {
		parts, again, merged := wiresize.Split(whole, limit), wiresize.Split(whole, limit), new(pb.Report)
		for i, part := range parts {
			if proto.Size(part) > limit || !proto.Equal(part, again[i]) {
				t.Fatalf("limit %d: part %d has %d bytes, or is another the second time", limit, i, proto.Size(part))
			}
			proto.Merge(merged, part)
		}
		if first := parts[0]; !first.GetSealed() || !first.GetPreservation().GetComplete() {
			t.Errorf("limit %d: the first part lacks the small fields: %v", limit, first)
		}
		if !proto.Equal(merged, before) || !proto.Equal(whole, before) {
			t.Fatalf("limit %d: the parts give another message, or the message was changed", limit)
		}
	}
}
