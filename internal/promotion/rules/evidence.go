package rules

import (
	"cmp"

	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/promotion/profile"
	"github.com/evidex-protocol/evidex/internal/promotion/receipt"
	"github.com/evidex-protocol/evidex/internal/protocol/checkpoint"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
	"github.com/evidex-protocol/evidex/internal/runkind"
)

// Run is what the server itself found of a run, at a checkpoint that it checked against its ledger.
type Run struct {
	Checkpoint checkpoint.Checkpoint
	OpenedAt   *timestamppb.Timestamp
	Report     *pb.Report
	// Import is nil for the server's own run.
	Import *pb.Import
}

// Cite crosses from observation to evidence.
func (j Journal) Cite(call Call, request *pb.CiteEvidenceRequest) (*pb.JournalRecord, error) {
	if err := j.requireOwner(call, "cite evidence"); err != nil {
		return nil, err
	}
	var evidence *pb.EvidenceRecord
	switch outside := request.GetOutside(); {
	case request.GetRun() != nil:
		run, err := call.Server.Look(request.GetRun())
		if err != nil {
			return nil, err
		}
		if evidence = run.evidence(); evidence.GetEvidenceClass() == "" {
			return nil, refuse(reason.WrongWitness, "a journal holds decisions, which are not evidence; cite the run that they rest on")
		}
	case outside != nil:
		if err := checkOutside(outside); err != nil {
			return nil, err
		}
		evidence = &pb.EvidenceRecord{
			EvidenceClass: outside.GetEvidenceClass(), Digest: outside.GetDigest(), ObservedAt: outside.GetObservedAt(),
			Source: &pb.EvidenceRecord_Stance{Stance: outside.GetStance()}, Subject: outside.GetSubject(), Supersedes: outside.Supersedes,
		}
		if err := j.checkWithdrawal(evidence); err != nil {
			return nil, err
		}
	case request.GetObservation() != nil:
		run, err := call.Server.Observations(call.Caller, request.GetObservation().GetRunId())
		if err == nil {
			evidence, err = run.cite(request.GetObservation())
		}
		if err != nil {
			return nil, err
		}
	default:
		return nil, refuse(reason.InvalidRequest, "witness: set run, observation or outside")
	}
	return &pb.JournalRecord{Body: &pb.JournalRecord_Evidence{Evidence: evidence}}, nil
}

func checkOutside(outside *pb.OutsideWitness) error {
	switch {
	case !profile.IsOutsideClass(outside.GetEvidenceClass()):
		return refuse(reason.InvalidRequest, "evidence_class: use a name without spaces that does not begin with %q", profile.ReservedPrefix)
	case outside.GetStance() == pb.Stance_STANCE_UNSPECIFIED || pb.Stance_name[int32(outside.GetStance())] == "":
		return refuse(reason.InvalidRequest, "stance: say whether the evidence supports, contradicts or is unresolved")
	case outside.GetObservedAt() != nil && !outside.GetObservedAt().IsValid():
		return refuse(reason.InvalidRequest, "observed_at: give a time in the years 1 to 9999")
	}
	return cmp.Or(checkDigest("digest", outside.GetDigest(), required), checkDigest("subject", outside.GetSubject(), optional))
}

// checkWithdrawal lets outside evidence take the place only of its like. An observation is corrected by
// its maker, in its run, and never by whoever cites it.
func (j Journal) checkWithdrawal(evidence *pb.EvidenceRecord) error {
	if evidence.Supersedes == nil {
		return nil
	}
	old, err := witness(j, evidence.GetSupersedes(), "evidence", (*pb.JournalRecord).GetEvidence)
	if err != nil {
		return err
	}
	if old.GetStance() == pb.Stance_STANCE_UNSPECIFIED || old.GetEvidenceClass() != evidence.GetEvidenceClass() || old.GetSubject() != evidence.GetSubject() {
		return refuse(reason.WrongWitness, "supersedes: record %d is not outside evidence of the same class and subject", evidence.GetSupersedes())
	}
	return nil
}

func (r Run) evidence() *pb.EvidenceRecord {
	class, run := runkind.Summarize(r.Report)
	run.Imported, run.Redacted = r.Import != nil, r.Import.GetRedacted()
	if r.Import.GetTrusted() {
		run.TrustedKey = r.Import.GetSigningKey()
	}
	return &pb.EvidenceRecord{
		EvidenceClass: class, Digest: DigestOf(r.Checkpoint), ObservedAt: r.OpenedAt,
		Source: &pb.EvidenceRecord_Run{Run: run},
	}
}

// DigestOf returns the digest of a run as evidence, which fixes its origin and every entry.
func DigestOf(c checkpoint.Checkpoint) string { return string(receipt.Sum([]byte(c.Text()))) }
