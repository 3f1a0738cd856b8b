// Package rules holds the rules of promotion: which record may follow which. A Journal is the
// records so far; each of its four boundary methods takes the witness of the step before and returns
// the next record, or refuses. None changes anything. The caller appends the record on condition that
// the journal has not grown, and otherwise asks again, which is how an authorization is used once.
package rules

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/proto"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/promotion/receipt"
	"github.com/evidex-protocol/evidex/internal/protocol/observation"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
)

const issuerPrefix = "urn:evidex:"

// Issuer returns the `issuer` of a journal's receipts. Each journal is its own issuer, so that
// trusting one principal is never trusting everyone on its server.
func Issuer(declaration *pb.RunDeclaration) string {
	return issuerPrefix + declaration.GetOrigin()
}

// IDOfIssuer returns the run id of the journal that an issuer names, if it names one.
func IDOfIssuer(issuer string) (id string, ok bool) {
	return issuer[strings.LastIndex(issuer, "/")+1:], strings.HasPrefix(issuer, issuerPrefix)
}

// IsIssuerOf reports whether an issuer is a journal in the log that a verifier key is named after.
func IsIssuerOf(issuer, verifierKey string) bool {
	log, _, _ := strings.Cut(verifierKey, "+")
	id, _ := IDOfIssuer(issuer)
	return issuer == issuerPrefix+log+"/"+id
}

// Journal is the first entries of a journal. A copy stays as it is while the original is extended, so
// it can be read without a lock.
type Journal struct {
	// Holder is the principal of this server whose journal, or copy of one, this is.
	Holder      string
	declaration *pb.RunDeclaration
	entries     []entry
}

type entry struct {
	*pb.JournalEntry
	// receipts holds the one that a qualification issued, or one for each presented for an
	// authorization, of which only the authentic have content.
	receipts []*receipt.Result
}

// Extend adds the journal's next entry, unless it lacks the witness that its type needs. Another
// server's journal can hold anything.
func (j *Journal) Extend(next *pb.Entry) error {
	record := next.GetJournal()
	e := entry{JournalEntry: &pb.JournalEntry{JournalId: j.declaration.GetRunId(), Index: j.Size(), RecordedAt: next.GetRecordedAt(), Record: record}}
	if q := record.GetQualification(); q != nil {
		e.receipts = append(e.receipts, receipt.Recall([]byte(q.GetReceipt())))
	}
	for _, presented := range record.GetAuthorization().GetReceipts() {
		e.receipts = append(e.receipts, receipt.Recall([]byte(presented.GetReceipt())))
	}
	if j.Size() == 0 {
		j.declaration, e.Record = next.GetDeclaration(), nil
	} else if err := j.admit(e); err != nil {
		return err
	}
	j.entries = append(j.entries, e)
	return nil
}

// Size returns the number of entries, counting the declaration.
func (j Journal) Size() uint64 { return uint64(len(j.entries)) }

// AsOf returns the journal's first entries. Extending them leaves the original as it is.
func (j Journal) AsOf(size uint64) Journal {
	j.entries = j.entries[:size:size]
	return j
}

// Issuer returns the `issuer` of the journal's receipts.
func (j Journal) Issuer() string { return Issuer(j.declaration) }

// Entry returns an entry that the journal has.
func (j Journal) Entry(index uint64) *pb.JournalEntry { return j.entries[index].JournalEntry }

// Refusal is a request that the rules do not allow.
type Refusal struct{ Reason, Message string }

func (r *Refusal) Error() string { return r.Message }

func refuse(why, format string, args ...any) error {
	return &Refusal{why, fmt.Sprintf(format, args...)}
}

// Call is the circumstances of one request.
type Call struct {
	Caller string
	Now    time.Time
	Server Server
}

// Server is what the rules need to know beyond one journal.
type Server interface {
	// Look returns the run that a witness cites, if the caller may see its report.
	Look(witness *pb.RunWitness) (Run, error)
	// Changed reports whether a run that a journal cites has since grown, lost its trusted key or gone
	// out of its holder's sight.
	Changed(j Journal, evidence *pb.EvidenceRecord) (bool, error)
	// Journal returns the journal of this server's own that is the given issuer, if there is one.
	Journal(issuer string) (j Journal, ok bool, err error)
	// Sign signs a receipt with the server's present key.
	Sign(r *receipt.Receipt) (string, error)
	// Keys returns every key that has signed for the server.
	Keys() ([]receipt.Key, error)
}

// Request is any request that adds a record.
type Request interface {
	proto.Message
	GetJournalId() string
	GetRequestId() string
}

// Next answers a request: with the entry that an earlier call made for it, or with a record to append
// at the journal's present size, which step makes. Setting the policy that is in force gives its entry,
// so that no authorization is outdated for nothing.
func (j Journal) Next(call Call, request Request, step func() (*pb.JournalRecord, error)) (*pb.JournalEntry, *pb.JournalRecord, error) {
	id := request.GetRequestId()
	var fingerprint []byte
	if id != "" {
		if !observation.IsIdentifier(id) {
			return nil, nil, refuse(reason.InvalidRequest, "request_id: use 1 to 512 bytes without spaces")
		}
		var err error
		if fingerprint, err = fingerprintOf(request); err != nil {
			return nil, nil, err
		}
		if first, ok := j.last(func(r *pb.JournalRecord) bool { return r.GetRequestId() == id && r.GetCaller() == call.Caller }); ok {
			if !bytes.Equal(first.GetRecord().GetRequestFingerprint(), fingerprint) {
				return nil, nil, refuse(reason.RequestIDReused, "the request id %s made record %d, from another request; choose a new one", reason.Quote(id), first.GetIndex())
			}
			return first.JournalEntry, nil, nil
		}
	}
	record, err := step()
	if err != nil {
		return nil, nil, err
	}
	if current, ok := j.policy(); ok && proto.Equal(record.GetPolicy(), current.GetRecord().GetPolicy()) {
		return current.JournalEntry, nil, nil
	}
	record.Caller, record.RequestId, record.RequestFingerprint = call.Caller, id, fingerprint
	return nil, record, nil
}

// last returns the latest entry whose record matches.
func (j Journal) last(match func(*pb.JournalRecord) bool) (entry, bool) {
	return j.lastAfter(0, match)
}

func (j Journal) lastAfter(index uint64, match func(*pb.JournalRecord) bool) (entry, bool) {
	for _, e := range slices.Backward(j.entries[index+1:]) {
		if match(e.GetRecord()) {
			return e, true
		}
	}
	return entry{}, false
}

// witness returns the body of the record at an index, if it is of the type that a step takes.
func witness[T any](j Journal, index uint64, noun string, body func(*pb.JournalRecord) *T) (*T, error) {
	e, err := j.record(index)
	if err != nil {
		return nil, err
	}
	if found := body(e.GetRecord()); found != nil {
		return found, nil
	}
	return nil, refuse(reason.WrongWitness, "record %d is of the type %s, and this step takes %s", index, Kind(e.GetRecord()), noun)
}

func (j Journal) record(index uint64) (entry, error) {
	if index >= j.Size() || j.entries[index].GetRecord() == nil {
		return entry{}, refuse(reason.RecordNotFound, "the journal has no record %d", index)
	}
	return j.entries[index], nil
}

// Kind names a record's type, such as "authorization".
func Kind(record *pb.JournalRecord) string {
	m := record.ProtoReflect()
	if field := m.WhichOneof(m.Descriptor().Oneofs().ByName("body")); field != nil {
		return string(field.Name())
	}
	return "unknown"
}

func (j Journal) requireOwner(call Call, what string) error {
	if call.Caller != j.declaration.GetOwner() {
		return refuse(reason.NotOwner, "only the journal's owner can %s", what)
	}
	return nil
}

// checkBindings refuses an ill-formed action, context or nonce. Each may be empty.
func checkBindings(action, context, nonce string) error {
	if nonce != "" && !observation.IsIdentifier(nonce) {
		return refuse(reason.InvalidRequest, "nonce: use 1 to 512 bytes without spaces")
	}
	if err := checkDigest("action_digest", action, optional); err != nil {
		return err
	}
	return checkDigest("context_digest", context, optional)
}

const (
	required = true
	optional = false
)

func checkDigest(field, digest string, need bool) error {
	if (need || digest != "") && !receipt.Digest(digest).Valid() {
		return refuse(reason.InvalidRequest, "%s: give a SHA-256 in unpadded base64url", field)
	}
	return nil
}
