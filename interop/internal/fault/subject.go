package fault

import (
	"google.golang.org/protobuf/proto"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
)

// forgetsSubjects cites outside evidence of one stance as if it were about the whole system.
func forgetsSubjects(stance pb.Stance) Wrapper {
	return requests(func(r *pb.CiteEvidenceRequest) {
		if outside := r.GetOutside(); outside != nil && outside.GetStance() == stance {
			outside.Subject = ""
		}
	})
}

// failsForAll takes a FAIL for one subject as a FAIL of the system.
func failsForAll(r rpc, request *pb.QualifyRequest) (*pb.QualifyResponse, error) {
	response, err := ask[*pb.QualifyResponse](r, request)
	if response.GetEntry().GetRecord().GetQualification().GetStatus() != violated {
		return response, err
	}
	witness := &pb.OutsideWitness{EvidenceClass: "review", Digest: request.GetActionDigest(), Stance: pb.Stance_STANCE_CONTRADICTS}
	cited, err := ask[*pb.CiteEvidenceResponse](r, &pb.CiteEvidenceRequest{JournalId: request.GetJournalId(), Witness: &pb.CiteEvidenceRequest_Outside{Outside: witness}})
	if err == nil {
		general := proto.CloneOf(request)
		general.RequestId, general.Evidence = "", []uint64{cited.GetEntry().GetIndex()}
		_, err = ask[*pb.QualifyResponse](r, general)
	}
	return response, err
}

func init() {
	server("subject/forgets-it", "PRO-36 PRO-38", forgetsSubjects(pb.Stance_STANCE_SUPPORTS))
	server("subject/leaves-a-contradiction-out", "PRO-39", forgetsSubjects(pb.Stance_STANCE_CONTRADICTS))
	server("subject/takes-any", "PRO-38", regrades("subject", unsettled, qualifies))
	server("subject/fails-for-all", "PRO-40", replace(failsForAll))
	server("uses/counts-none", "PRO-41", grantsDespite("USED_UP"))
	server("uses/counts-only-when-granting", "PRO-41", proceedsDespite(reason.AuthorizationUsed))
	server("observed/cites-a-rejected-entry", "PRO-37", proceedsDespite(reason.WrongWitness))
	server("observed/takes-unknown-for-false", "PRO-42", regrades("invariant", unsettled, violated))
	server("observed/takes-false-for-unknown", "PRO-42", regrades("invariant", violated, unsettled))
	server("observed/needs-no-origins", "PRO-43", proceedsDespite(reason.InvalidProfile))
	server("observed/overlooks-a-correction", "PRO-44", grantsDespite("OUTDATED"))
}
