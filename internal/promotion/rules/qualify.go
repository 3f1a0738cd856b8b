package rules

import (
	"cmp"
	"slices"
	"time"

	"github.com/google/uuid"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/base/jsonfile"
	"github.com/evidex-protocol/evidex/internal/promotion/profile"
	"github.com/evidex-protocol/evidex/internal/promotion/receipt"
	"github.com/evidex-protocol/evidex/internal/protocol/plainjson"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
)

const maxEvidence = 64

// Qualify crosses from evidence to warranted premise, and issues the receipt, whatever its status.
func (j Journal) Qualify(call Call, request *pb.QualifyRequest) (*pb.JournalRecord, error) {
	if err := j.requireOwner(call, "qualify evidence"); err != nil {
		return nil, err
	}
	if err := checkBindings(request.GetActionDigest(), request.GetContextDigest(), request.GetNonce()); err != nil {
		return nil, err
	}
	p, err := profile.Parse([]byte(request.GetProfileJson()))
	if err = cmp.Or(err, profile.CheckWritten(jsonfile.Document{JSON: []byte(request.GetProfileJson())})); err != nil {
		return nil, refuse(reason.InvalidProfile, "profile: %v", err)
	}
	q := question{profile: func() (*profile.Profile, error) { return p, nil }, action: request.GetActionDigest(), context: request.GetContextDigest()}
	indexes := request.GetEvidence()
	evidence, err := j.gather(call, q, indexes)
	if err != nil {
		return nil, err
	}
	if leftOut, found, err := j.contradiction(call, q, indexes); err != nil {
		return nil, err
	} else if found {
		leftOut.LeftOut = true
		if evidence = append(evidence, leftOut); leftOut.Index != 0 {
			indexes = append(slices.Clone(indexes), leftOut.Index)
		}
	}
	result := p.Evaluate(evidence, j.declaration.GetOwner(), call.Now)

	issued := call.Now.Truncate(time.Second)
	r := &receipt.Receipt{
		ID: uuid.New().URN(), Issuer: j.Issuer(), IssuedAt: issued, ExpiresAt: p.ValidFor.After(issued),
		Profile: p.Reference(), Claim: p.Claim(), Nonce: request.GetNonce(),
		Action: receipt.Digest(request.GetActionDigest()), Context: receipt.Digest(request.GetContextDigest()),
		Status: receipt.Status(plainjson.EnumName(result.Status)), Contradictions: result.Contradictions, Evidence: result.Descriptors,
	}
	record := &pb.QualificationRecord{
		Evidence: indexes, ProfileJson: string(p.Canonical()), Subjects: result.Subjects,
		Status: result.Status, Conditions: result.Conditions, ReceiptId: r.ID,
	}
	if previous, ok := j.last(asking(r)); ok {
		r.Supersedes, record.Supersedes = previous.issued().ID, new(previous.GetIndex())
	}
	if record.Receipt, err = call.Server.Sign(r); err != nil {
		return nil, err
	}
	return &pb.JournalRecord{Body: &pb.JournalRecord_Qualification{Qualification: record}}, nil
}

func (j Journal) gather(call Call, q question, indexes []uint64) ([]profile.Evidence, error) {
	if len(indexes) > maxEvidence || len(slices.Compact(slices.Sorted(slices.Values(indexes)))) < len(indexes) {
		return nil, refuse(reason.InvalidRequest, "evidence: name at most %d records, and each once", maxEvidence)
	}
	evidence := make([]profile.Evidence, len(indexes))
	for i, index := range indexes {
		record, err := witness(j, index, "evidence", (*pb.JournalRecord).GetEvidence)
		if err != nil {
			return nil, err
		}
		now, err := j.standing(call, j.entry(index))
		if err != nil {
			return nil, err
		}
		evidence[i] = q.offer(record, index)
		evidence[i].Outdated = now.is != current
	}
	return evidence, nil
}
