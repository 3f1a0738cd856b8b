// Package store keeps logs, suites, grants, tokens and public keys in SQLite or PostgreSQL, with the
// same SQL on both. It knows nothing of what a log's entries mean. Any number of processes may use
// one store at once.
package store

import (
	"context"
	"errors"
	"io"
	"time"
)

// The errors that callers act on. Returned errors wrap them.
var (
	// ErrNotFound means that there is no such row.
	ErrNotFound = errors.New("not found")
	// ErrConflict means that another writer came first. Nothing was stored: read again and retry.
	ErrConflict = errors.New("another writer came first")
	// ErrQuota means that the write would take its owner past the storage quota. Nothing was stored.
	ErrQuota = errors.New("storage quota exceeded")
	// ErrFull means that the disk is full. Nothing was stored.
	ErrFull = errors.New("the disk is full")
	// ErrUnavailable means that the database failed. A write may or may not have been stored, whole.
	ErrUnavailable = errors.New("the database failed")
	// ErrNewerFormat means that a later release wrote the store. It was left untouched.
	ErrNewerFormat = errors.New("the store has a newer format")
	// ErrNoStore means that a store which had to exist does not. Nothing was created.
	ErrNoStore = errors.New("holds no store")
	// ErrReadOnly means that the store's folder is read-only. Nothing was stored.
	ErrReadOnly = errors.New("the store's folder is read-only; 'evidex backup' copies it into one that is not")
	// ErrMoved means that the store was migrated to another database, and takes no more writes.
	ErrMoved = errors.New("the store has moved")
)

// Store is all that a server keeps. A method that writes stores everything or nothing, and what it
// stored is on disk when it returns nil.
type Store interface {
	Logs
	Terms
	Suites
	Grants
	Tokens
	Keys
	// Ping returns nil if the database answers, and is not a read-only one of PostgreSQL.
	Ping(ctx context.Context) error
	// Confirm returns once all that has been read is as safe as what a write has acknowledged. Call it
	// before answering a repeated request with what its first try stored.
	Confirm(ctx context.Context) error
	Close() error
}

// Logs holds append-only logs.
type Logs interface {
	// CreateLog stores a log with its first entries. It yields ErrConflict if the id is taken, or
	// the owner has used the request id or the ordinal.
	CreateLog(ctx context.Context, log Log, write Writer) error
	// Append adds entries to a log whose head is still from, and neither sealed nor frozen.
	// Otherwise it yields ErrConflict.
	Append(ctx context.Context, log Log, from Head, write Writer) error
	// Freeze stops all appends to a log that is open and not imported, for good.
	Freeze(ctx context.Context, id string) error
	// Log returns a log and its present head.
	Log(ctx context.Context, id string) (Log, Head, error)
	// LogID returns the id of the log that a request created.
	LogID(ctx context.Context, owner, kind string, imported bool, requestID string) (string, error)
	// ListLogs returns the logs that match, oldest first.
	ListLogs(ctx context.Context, query LogQuery) ([]Listed, error)
	// CountRuns returns the highest ordinal among an owner's logs on a suite digest, and how many of
	// them are on that suite owner's copy.
	CountRuns(ctx context.Context, owner, suiteOwner, suiteDigest string) (ordinal, onCopy uint32, err error)
	// Segments returns the chosen parts of up to limit consecutive segments, starting with the one
	// that holds the index. Past the end of the log, it returns the last segment.
	Segments(ctx context.Context, id string, index uint64, limit int, parts Parts) ([]Segment, error)
}

// A Writer passes consecutive segments to add and returns the head after them. It runs inside a
// transaction, so it must not use the store, and it may be run again if that is retried.
type Writer func(add func(Segment) error) (Head, error)

// Log is what never changes about a log.
type Log struct {
	ID    string
	Kind  string
	Owner string
	// RequestID is unique among the owner's logs of this kind, imported ones apart.
	RequestID     string
	RequestDigest []byte
	Origin        string
	CreatedAt     time.Time
	// Imported says that another server wrote the entries and signed the checkpoints.
	Imported bool
	// SuiteOwner is empty unless the suite is in this store. An admission run has only a digest, of its cases.
	SuiteOwner  string
	SuiteDigest string
	// Ordinal, unless zero, is unique among the owner's logs on this suite digest.
	Ordinal uint32
	// HeldOut makes the log visible to the suite's owner.
	HeldOut   bool
	FirstLeaf []byte
}

// Head is the state of a log at one size.
type Head struct {
	Size       uint64
	Frontier   []byte
	Checkpoint string
	Sealed     bool
	// Frozen says that the log may have gone on in another store, so this one must not append to it.
	Frozen bool
	// Provenance is the importer's own record of where an imported log came from.
	Provenance []byte
}

// Listed is one result of ListLogs.
type Listed struct {
	Log  Log
	Head Head
}

// LogQuery selects logs. Each zero field selects all.
type LogQuery struct {
	Kind        string
	Owner       string
	RequestID   string
	SuiteDigest string
	// VisibleTo selects the logs that a principal owns, was granted, or holds out.
	VisibleTo string
	// AfterID continues a listing that ended with this log.
	AfterID string
	Limit   int
}

// Segment is consecutive entries of a log, in one row. The ledger defines the encodings.
type Segment struct {
	First uint64
	Count int
	// Checkpoint, if not empty, was signed for the log as it stood after this segment.
	Checkpoint string
	// Frontier is that of the tree before this segment.
	Frontier []byte
	Hashes   []byte
	Marks    []byte
	Leaves   []byte
	Texts    []byte
}

// End returns the index after the segment's last.
func (s Segment) End() uint64 { return s.First + uint64(s.Count) }

// Parts selects the columns of a segment to read. First and Count are always read.
type Parts uint8

// The parts of a segment.
const (
	Tree Parts = 1 << iota // Checkpoint, Frontier and Hashes
	Marks
	Leaves
	Texts
)

// Suites holds suite documents by owner and digest.
type Suites interface {
	// PutSuite stores a suite, unless its owner already has it. open gives its document, of suite.Bytes
	// bytes, and may be called again if the transaction is retried.
	PutSuite(ctx context.Context, suite Suite, open func() (io.Reader, error)) error
	// SuiteChunk returns part n, from 0, of a suite's document: at most 1 MiB, or ErrNotFound past
	// the end.
	SuiteChunk(ctx context.Context, owner, digest string, n int) ([]byte, error)
	// VisibleSuites returns the suites that a principal owns or was granted, by owner and then
	// digest. A digest that is not empty selects only the suites that have it.
	VisibleSuites(ctx context.Context, principal, digest string) ([]Suite, error)
}

// Suite describes a stored suite.
type Suite struct {
	Owner, Digest string
	Trials, Cases uint32
	Bytes         int64
	// Access, MaxRuns and Repetitions are those of the grant that makes the suite visible; zero for its owner.
	Access               int32
	MaxRuns, Repetitions uint32
	// HeldOut says that some principal has a grant whose access is AnswerOnly.
	HeldOut bool
}

// Grants holds who may use what.
type Grants interface {
	// PutGrant stores a grant in place of any that the principal had on the resource.
	PutGrant(ctx context.Context, on Resource, grant Grant) error
	// DeleteGrant removes a principal's grant, if there is one.
	DeleteGrant(ctx context.Context, on Resource, principal string) error
	// Grants returns the grants on a resource, by principal.
	Grants(ctx context.Context, on Resource) ([]Grant, error)
	// Granted reports whether a principal has a grant on the resource.
	Granted(ctx context.Context, on Resource, principal string) (bool, error)
}

// Resource is something that can be shared.
type Resource struct{ owner, kind, name string }

// LogResource names a log.
func LogResource(owner, id string) Resource { return Resource{owner, "log", id} }

// SuiteResource names a suite.
func SuiteResource(owner, digest string) Resource { return Resource{owner, "suite", digest} }

// Grant is one principal's access to a resource.
type Grant struct {
	Principal            string
	Access               int32
	MaxRuns, Repetitions uint32
}

// AnswerOnly is the access of a principal that may answer a suite, and not read it.
const AnswerOnly = 2

// Tokens holds the hashes of bearer tokens.
type Tokens interface {
	// CreateToken returns a new token, and its secret, which is not stored.
	CreateToken(ctx context.Context, principal string, expiresAt time.Time) (Token, string, error)
	// Token returns the token that has this secret, even if it is revoked or has expired.
	Token(ctx context.Context, secret string) (Token, error)
	// ListTokens returns every token, oldest first.
	ListTokens(ctx context.Context) ([]Token, error)
	// RevokeToken ends a token for good. Revoking it again changes nothing.
	RevokeToken(ctx context.Context, id string) error
	// HasTokens reports whether a token was ever created.
	HasTokens(ctx context.Context) (bool, error)
}

// Token describes a bearer token. A time that does not apply is zero.
type Token struct {
	ID, Principal                   string
	CreatedAt, ExpiresAt, RevokedAt time.Time
}

// Valid reports whether the token can be used at that time.
func (t Token) Valid(now time.Time) bool {
	return t.RevokedAt.IsZero() && (t.ExpiresAt.IsZero() || now.Before(t.ExpiresAt))
}

// Keys holds the store's name and the public keys that sign under it.
type Keys interface {
	// Identity yields ErrNotFound until the first key is added.
	Identity(ctx context.Context) (Identity, error)
	// AddKey lists a key after those of known, and names the log if it is the first. It yields
	// ErrConflict if known is no longer the store's identity.
	AddKey(ctx context.Context, known Identity, publicKey string) error
}

// Identity is how a store's checkpoints are recognised.
type Identity struct {
	LogName string
	// PublicKeys are signed-note verifier keys, the newest first.
	PublicKeys []string
	// MovedTo names the database that the store was migrated to, if it was.
	MovedTo string
}
