// Package forge makes bundles as a careless or dishonest lab might: correctly signed, whatever they
// hold. Its keys are public knowledge, and its output is the same every time. Tests and the
// conformance vectors use it.
package forge

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"iter"
	"time"

	"golang.org/x/mod/sumdb/note"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/preservation/suite"
	"github.com/evidex-protocol/evidex/internal/protocol/checkpoint"
	"github.com/evidex-protocol/evidex/internal/protocol/submission"
	"github.com/evidex-protocol/evidex/internal/runkind"
	"github.com/evidex-protocol/evidex/internal/transfer/bundle"
)

// Key is a signing key that anyone can derive.
type Key struct {
	note.Signer
	Public string
}

// NewKey returns the key of that seed for the log of that name.
func NewKey(logName, seed string) Key {
	sum := sha256.Sum256([]byte(seed))
	private, public, err := note.GenerateKey(bytes.NewReader(sum[:]), logName)
	check(err)
	signer, err := note.NewSigner(private)
	check(err)
	return Key{signer, public}
}

// check panics, since every input here is the program's own.
func check(err error) {
	if err != nil {
		panic(fmt.Sprint("forge: ", err))
	}
}

// Run is a run whose every part can be changed before it is signed.
type Run struct {
	Suite       *suite.Suite
	Declaration *pb.RunDeclaration
	Entries     []Entry // from entry 1 on
	Recorder    Key
	Exporter    Key
	Redact      bool
}

// Entry is a submission or, if that is unset, Other.
type Entry struct {
	submission.Judged
	Other *pb.Entry
}

// New returns an empty run at lab-a.example, on a suite or on none.
func New(s *suite.Suite, repetitions uint32) *Run {
	const id = "0123456789abcdefghijklmnop"
	key := NewKey("lab-a.example", "a")
	d := &pb.RunDeclaration{
		RunId: id, Origin: key.Name() + "/" + id, Owner: "alice", Kind: pb.RunKind_RUN_KIND_OBSERVATIONS,
		System: &pb.System{Model: "scripted"},
	}
	if s != nil {
		d.Suite, d.Repetitions, d.Ordinal = &pb.SuiteRef{Digest: s.Digest(), Owner: "alice"}, repetitions, 1
	}
	d.Versions = runkind.Versions(d)
	return &Run{Suite: s, Declaration: d, Recorder: key, Exporter: key}
}

// Submit records a submission with its verdict, taking no notice of the entries before it.
func (r *Run) Submit(s *pb.Submission) *Entry {
	var slots *submission.Slots
	if r.Suite != nil {
		slots = r.Suite.Slots(r.Declaration.GetRepetitions())
	}
	r.Entries = append(r.Entries, Entry{Judged: submission.Newest(slots).Judge(s)})
	return &r.Entries[len(r.Entries)-1]
}

// Seal records a seal.
func (r *Run) Seal(abandoned uint64) {
	r.Entries = append(r.Entries, Entry{Other: &pb.Entry{Body: &pb.Entry_Seal{Seal: &pb.Seal{AbandonedSlots: abandoned}}}})
}

var epoch = timestamppb.New(time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC))

// Contents returns what the run's bundle holds. Its report is what the records give, right or wrong.
func (r *Run) Contents() bundle.Contents {
	scorer := r.scorer()
	var tree checkpoint.Tree
	var entries []*pb.LogEntry
	declaration := Entry{Other: &pb.Entry{Body: &pb.Entry_Declaration{Declaration: r.Declaration}}}
	for _, e := range append([]Entry{declaration}, r.Entries...) {
		stored, leaf := r.encode(e, tree.Size())
		if record := leaf.GetSubmission(); record == nil {
			scorer.Note(leaf)
		} else {
			_ = scorer.Prepare(record)(leaf.GetIndex()) // One that cannot be scored is left out, as a forger would.
		}
		tree.Add(checkpoint.LeafHash(stored.GetLeaf()))
		entries = append(entries, stored)
	}
	signed, err := checkpoint.Checkpoint{Origin: r.Declaration.GetOrigin(), Size: tree.Size(), Root: tree.Root()}.Sign(r.Recorder)
	check(err)
	contents := bundle.Contents{
		Head:    &pb.BundleHead{Checkpoint: signed, PublicKeys: []string{r.Recorder.Public}, ExporterKey: r.Exporter.Public, ExportedBy: "alice", ExportedAt: epoch},
		Entries: All(entries...),
		Report:  scorer.Report(),
	}
	if r.Suite != nil {
		contents.Suite = All(r.Suite.Canonical())
	}
	return contents
}

// scorer only counts verdicts if the declaration is one that this release cannot score.
func (r *Run) scorer() runkind.Scorer {
	if rules, err := runkind.Of(r.Declaration, r.Suite); err == nil {
		if scorer, err := rules.NewScorer(); err == nil {
			return scorer
		}
	}
	return runkind.Unscored(r.Declaration)
}

func (r *Run) encode(e Entry, index uint64) (*pb.LogEntry, *pb.Entry) {
	marshal := func(m proto.Message) []byte {
		data, err := proto.MarshalOptions{Deterministic: true}.Marshal(m)
		check(err)
		return data
	}
	stored := &pb.LogEntry{Index: index}
	leaf := &pb.Entry{Index: index, RecordedAt: epoch, Body: e.Other.GetBody()}
	if e.Record != nil {
		salt := sha256.Sum256(fmt.Append(nil, index))
		stored.Salt, stored.Text = salt[:submission.SaltBytes], marshal(e.Text)
		digest := checkpoint.TextDigest(stored.GetSalt(), stored.GetText())
		leaf.TextDigest, leaf.Body = digest[:], &pb.Entry_Submission{Submission: e.Record}
	}
	if stored.Leaf = marshal(leaf); r.Redact {
		stored.Salt, stored.Text = nil, nil
	}
	return stored, leaf
}

// Bundle returns the run's bundle, after any changes to its contents.
func (r *Run) Bundle(changes ...func(*bundle.Contents)) []byte {
	contents := r.Contents()
	for _, change := range changes {
		change(&contents)
	}
	var file bytes.Buffer
	check(bundle.Write(&file, contents, r.Exporter))
	return file.Bytes()
}

// EditEntries returns the change that edits the entries after the checkpoint was signed.
func EditEntries(edit func([]*pb.LogEntry) []*pb.LogEntry) func(*bundle.Contents) {
	return func(c *bundle.Contents) {
		var entries []*pb.LogEntry
		for entry, err := range c.Entries {
			check(err)
			entries = append(entries, entry)
		}
		c.Entries = All(edit(entries)...)
	}
}

// All yields the items, and no error.
func All[T any](items ...T) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for _, item := range items {
			if !yield(item, nil) {
				return
			}
		}
	}
}
