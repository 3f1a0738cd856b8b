package python_test

import (
	"fmt"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/testkit/suitetest"
)

// compareAccess has three principals open, share, answer and read runs on one suite, which two of them own.
func compareAccess(t *testing.T, p *pair, d dice, _ []topic) {
	for n := range *scale * 4 {
		document := []byte(strings.ReplaceAll(suitetest.Document, "plum-4417", fmt.Sprint("plum-", n)))
		ref, questions := p.upload(t, p.principals[0], document)
		p.upload(t, p.principals[1], document)
		suite := func() *pb.SuiteRef {
			return &pb.SuiteRef{Digest: ref.GetDigest(), Owner: pick(d, "", p.principals[0], p.principals[0], pick(d, p.principals...))}
		}
		runs := []*run{p.open(t, p.principals[0], &pb.OpenRunRequest{RequestId: fmt.Sprint("access-", n)})}
		for range 250 {
			caller, r := pick(d, p.principals...), pick(d, runs...)
			if d.oneIn(6) {
				request := &pb.OpenRunRequest{
					RequestId: fmt.Sprint("access-", n, "-", d.IntN(8)), Suite: suite(), Kind: pb.RunKind(d.Int32N(2)), Repetitions: d.Uint32N(2),
					System: pick(d, nil, &pb.System{}), Thresholds: pick(d, nil, []*pb.Threshold{{Metric: "ipr", Bound: &pb.Threshold_AtLeast{AtLeast: 1}}}),
				}
				if opened := p.open(t, caller, request); opened != nil {
					runs = append(runs, opened)
					if d.oneIn(2) {
						opened.sit(t, d, questions, 1, 2)
					}
				}
				continue
			}
			resource := pick(d, &pb.Resource{Kind: &pb.Resource_RunId{RunId: r.id}}, &pb.Resource{Kind: &pb.Resource_Suite{Suite: suite()}})
			grant := &pb.Grant{Principal: pick(d, p.principals...), Access: pb.Access_ACCESS_READ}
			if grant.GetPrincipal() == caller {
				grant.Principal = "dave"
			}
			if resource.GetSuite() != nil && !d.oneIn(3) {
				grant.Access, grant.MaxRuns = pb.Access_ACCESS_ANSWER, d.Uint32N(3)
				grant.Repetitions = 2 * (grant.GetMaxRuns() / 2)
			}
			share := &pb.ShareRequest{Resource: resource, Grant: grant}
			p.agree(t, caller, pick[proto.Message](d,
				share, share, share, share,
				&pb.UnshareRequest{Resource: resource, Principal: pick(d, grant.GetPrincipal(), grant.GetPrincipal(), caller, "no one")},
				&pb.ListGrantsRequest{Resource: resource},
				&pb.GetSuiteRequest{Suite: suite()},
				&pb.DownloadSuiteRequest{Suite: suite()},
				&pb.ListTrialsRequest{Suite: suite(), PageSize: 4},
				&pb.GetRunRequest{RunId: r.id},
				&pb.SealRunRequest{RunId: r.id, AbandonOpenSlots: d.oneIn(4)},
				&pb.ListSubmissionsRequest{RunId: r.id},
				&pb.ListEntriesRequest{RunId: r.id},
				&pb.ListOpenSlotsRequest{RunId: r.id},
				&pb.GetReportRequest{RunId: r.id, Size: pick(d, 0, 0, 1, r.size)},
			))
		}
		for _, caller := range p.principals {
			p.agree(t, caller, &pb.ListRunsRequest{PageSize: 20})
			p.agree(t, caller, &pb.ListSuitesRequest{PageSize: 20})
		}
	}
}
