package play

import (
	"context"
	"fmt"

	"google.golang.org/protobuf/proto"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/interop/internal/tree"
	"github.com/evidex-protocol/evidex/interop/internal/wire"
)

func init() { checks["report"] = checkReport }

// checkReport gets the report of `run` part by part, and yields the merged `report` and the number of
// `parts`. After the first part it submits `meanwhile`, which must not show in the rest.
func checkReport(ctx context.Context, p *Player, with tree.Map) (any, []string, error) {
	method, err := wire.Method("GetReport")
	if err != nil {
		return nil, nil, err
	}
	whole := &pb.Report{}
	for parts, token := 1, ""; ; parts++ {
		var part *pb.GetReportResponse
		o, err := p.invoke(ctx, method, tree.Map{"run_id": with["run"], "page_token": token}, func(m proto.Message) { part, _ = m.(*pb.GetReportResponse) })
		switch {
		case err != nil:
			return nil, nil, err
		case o.status != nil:
			return nil, []string{fmt.Sprintf("part %d failed with %s", parts, describe(o.status))}, nil
		case proto.Size(part) > maxPageBytes:
			return nil, []string{fmt.Sprintf("part %d has %d bytes, and may have at most 4 MiB", parts, proto.Size(part))}, nil
		case token != "" && part.GetNextPageToken() == token:
			return nil, []string{fmt.Sprintf("part %d repeats its page token", parts)}, nil
		}
		proto.Merge(whole, part.GetReport())
		if token = part.GetNextPageToken(); token == "" {
			return tree.Map{"report": wire.Decode(whole), "parts": float64(parts)}, nil, nil
		}
		if parts == 1 && with["meanwhile"] != nil {
			if _, err := p.Call(ctx, "Submit", tree.Map{"run_id": with["run"], "submissions": with["meanwhile"]}); err != nil {
				return nil, nil, err
			}
		}
	}
}
