// Package rules holds the rules of promotion: which record may follow which. A Journal is the
// records so far; each of its four boundary methods takes the witness of the step before and returns
// the next record, or refuses. None changes anything. The caller appends the record on condition that
// the journal has not grown, and otherwise asks again, which is how an authorization is used once.
package rules

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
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

// Journal is the first entries of a journal, for the length of one call.
type Journal struct {
	// Holder is the principal of this server whose journal, or copy of one, this is.
	Holder string
	// Since is when the journal took the place of a frozen one, if it did. What was observed before may
	// have been used in records that this server no longer has.
	Since       time.Time
	declaration *pb.RunDeclaration
	entries     Entries[Entry]
	// unread is the first error of reading. After one, look-ups find nothing, so whatever was decided
	// is void: Next and Explain return the error in its place.
	unread *error
}

// Open returns the journal that has these entries.
func Open(declaration *pb.RunDeclaration, holder string, entries Entries[Entry]) Journal {
	return Journal{Holder: holder, declaration: declaration, entries: entries, unread: new(error)}
}

// Issuer returns the `issuer` of the journal's receipts.
func (j Journal) Issuer() string { return Issuer(j.declaration) }

// every is the limit of a look-up that has none.
const every = math.MaxInt

func (j Journal) note(err error) { *j.unread = cmp.Or(*j.unread, err) }

// entry returns an entry that the journal has.
func (j Journal) entry(index uint64) Entry {
	e, err := j.entries.Entry(index)
	j.note(err)
	return e
}

// all returns the indexes of up to limit records that have a term and come after an index.
func (j Journal) all(term string, after uint64, limit int) []uint64 {
	found, err := j.entries.First(term, after, limit)
	j.note(err)
	return found
}

// first returns the index of the first record that has a term and comes after an index.
func (j Journal) first(term string, after uint64) (uint64, bool) {
	if found := j.all(term, after, 1); len(found) > 0 {
		return found[0], true
	}
	return 0, false
}

// last returns the latest record that has a term.
func (j Journal) last(term string) (Entry, bool) {
	index, err := j.entries.Last(term)
	if j.note(err); index == 0 {
		return Entry{}, false
	}
	e := j.entry(index)
	return e, e.JournalEntry != nil
}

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
	// Observations returns a run without a suite. The error is a Refusal if the reader may not read it.
	Observations(reader, runID string) (Observations, error)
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
	earlier, record, err := j.next(call, request, step)
	if err = cmp.Or(*j.unread, err); err != nil {
		return nil, nil, err
	}
	return earlier, record, nil
}

func (j Journal) next(call Call, request Request, step func() (*pb.JournalRecord, error)) (*pb.JournalEntry, *pb.JournalRecord, error) {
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
		if first, ok := j.last(madeBy(call.Caller, id)); ok {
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
	if record.GetPolicy() != nil {
		if current, ok := j.last(policies); ok && proto.Equal(record.GetPolicy(), current.GetRecord().GetPolicy()) {
			return current.JournalEntry, nil, nil
		}
	}
	record.Caller, record.RequestId, record.RequestFingerprint = call.Caller, id, fingerprint
	return nil, record, nil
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

func (j Journal) record(index uint64) (Entry, error) {
	if index < j.entries.Size() {
		if e := j.entry(index); e.GetRecord() != nil {
			return e, nil
		}
	}
	return Entry{}, refuse(reason.RecordNotFound, "the journal has no record %d", index)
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
