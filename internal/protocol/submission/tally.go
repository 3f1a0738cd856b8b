package submission

import pb "github.com/evidex-protocol/evidex/gen/evidex/v1"

// A Tally counts what the report of every kind of run states about its entries. The zero Tally has
// taken only the declaration.
type Tally struct {
	last                                  uint64
	sealed                                bool
	accepted, rejected, malformed, failed uint64
}

// Count takes the submission at an index.
func (t *Tally) Count(index uint64, verdict pb.Verdict) {
	t.last = index
	switch verdict {
	case pb.Verdict_VERDICT_ACCEPTED:
		t.accepted++
	case pb.Verdict_VERDICT_REJECTED:
		t.rejected++
	case pb.Verdict_VERDICT_MALFORMED:
		t.malformed++
	case pb.Verdict_VERDICT_FAILED:
		t.failed++
	}
}

// Note takes an entry that is no submission, such as the seal.
func (t *Tally) Note(entry *pb.Entry) { t.last, t.sealed = entry.GetIndex(), entry.GetSeal() != nil }

// Size returns the number of entries taken, counting the declaration.
func (t *Tally) Size() uint64 { return t.last + 1 }

// Head returns a report that lacks only its body.
func (t *Tally) Head(d *pb.RunDeclaration) *pb.Report {
	return &pb.Report{
		Declaration: d, Size: t.Size(), Sealed: t.sealed,
		Verdicts: &pb.VerdictCounts{Accepted: t.accepted, Rejected: t.rejected, Malformed: t.malformed, Failed: t.failed},
	}
}
