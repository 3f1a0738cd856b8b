package fault

import (
	"context"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
	"github.com/evidex-protocol/evidex/interop/internal/proxy"
)

// importsDespite reports success for an import that must be refused for that reason.
func importsDespite(cause string) Wrapper {
	return failing(cause, func(_ rpc, _ error, send func(proto.Message) error) error {
		return send(&pb.ImportRunResponse{Run: &pb.Run{Size: 2}, Added: 1})
	})
}

func init() {
	server("exports-a-held-out-run", "TRF-1", overlooks(reason.HeldOut, "ExportRun"))
	server("discloses-a-suite-unasked", "TRF-1", requests(func(r *pb.ExportRunRequest) { r.DiscloseSuite = true }))
	server("takes-a-signature-for-a-verdict", "TRF-2 NC-2.2", importsDespite("INVALID_IMPORT"))
	server("reports-a-copy-as-its-own", "TRF-3", responses(func(r *pb.GetReportResponse) { r.Report.Imported = nil }))
	server("makes-the-importer-the-owner", "TRF-3", responses(func(r *pb.ImportRunResponse) {
		r.Run.Declaration.Owner = r.GetRun().GetImported().GetImporter()
	}))
	server("refuses-a-second-import", "TRF-4", func(b Backend) proxy.Handler {
		return func(ctx context.Context, call proxy.Call, send func(proto.Message) error) error {
			return b.Serve(ctx, call, func(m proto.Message) error {
				if r, ok := m.(*pb.ImportRunResponse); ok && r.GetAdded() == 0 {
					return status.Error(codes.AlreadyExists, "the run is here already")
				}
				return send(m)
			})
		}
	})
	server("lets-the-latest-import-win", "TRF-5", importsDespite("FORK"))
	server("lets-any-key-extend-a-copy", "TRF-6", importsDespite("SIGNER_CHANGED"))
}
