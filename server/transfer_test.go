package server

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"google.golang.org/grpc/codes"

	"github.com/evidex-protocol/evidex/client"
	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
	"github.com/evidex-protocol/evidex/internal/testkit/suitetest"
	"github.com/evidex-protocol/evidex/internal/transfer/bundle"
	"github.com/evidex-protocol/evidex/internal/transfer/forge"
	"github.com/evidex-protocol/evidex/internal/transfer/trust"
	"github.com/evidex-protocol/evidex/internal/transfer/verify"
)

func foreignRun(texts ...string) *forge.Run {
	run := forge.New(nil, 0)
	for i, text := range texts {
		run.Submit(plain(fmt.Sprint("k", i), text))
	}
	return run
}

func importFile(t *testing.T, c *client.Client, file []byte) (*pb.ImportRunResponse, error) {
	return c.Import(t.Context(), bytes.NewReader(file))
}

func mustImport(t *testing.T, c *client.Client, file []byte, wantAdded uint64) *pb.Run {
	t.Helper()
	imported, err := importFile(t, c, file)
	if check(t, err); imported.GetAdded() != wantAdded {
		t.Fatalf("%d entries were added, want %d", imported.GetAdded(), wantAdded)
	}
	return imported.GetRun()
}

func from(index int) func(*bundle.Contents) {
	return forge.EditEntries(func(e []*pb.LogEntry) []*pb.LogEntry { return e[index:] })
}

func TestACopyKeepsItsOriginAndIsReadOnly(t *testing.T) {
	b := startLab(t, Config{})
	bob, alice, original := b.as(t, "bob"), b.as(t, "alice"), foreignRun("One.", "Two.")
	id := original.Declaration.GetRunId()
	run := mustImport(t, bob, original.Bundle(), 3)
	if run.GetImported().GetImporter() != "bob" || run.GetImported().GetTrusted() || run.GetDeclaration().GetOwner() != "alice" {
		t.Errorf("the copy is %v", run)
	}
	head, err := bob.Verify(t.Context(), id, client.Trust{Keys: []string{original.Recorder.Public}})
	if check(t, err); head.Signed != original.Contents().Head.GetCheckpoint() {
		t.Errorf("the copy's checkpoint is %s", head.Signed)
	}
	_, err = bob.Submit(t.Context(), id, plain("k9", ""))
	wantRefusal(t, err, codes.PermissionDenied, reason.NotOwner)
	_, err = bob.Seal(t.Context(), id, true)
	wantRefusal(t, err, codes.PermissionDenied, reason.NotOwner)

	// This server's alice is not the other lab's.
	_, err = alice.Run(t.Context(), id)
	wantRefusal(t, err, codes.NotFound, reason.RunNotFound)
	check(t, bob.Share(t.Context(), runResource(id), read("alice")))
	check(t, trust.Update(b.config.TrustFile, []string{original.Recorder.Public}, nil))
	run, err = alice.Run(t.Context(), id)
	if check(t, err); !run.GetImported().GetTrusted() {
		t.Error("the key is trusted, and the copy does not say so")
	}

	var passedOn bytes.Buffer
	check(t, alice.Export(t.Context(), &pb.ExportRunRequest{RunId: id}, &passedOn))
	v, err := verify.Bundle(t.Context(), &passedOn, verify.Options{})
	if check(t, err); v.Signer != original.Recorder.Public || v.Head.GetExporterKey() != b.key.Public() || v.Fault != nil {
		t.Errorf("passed on, it is signed by %s and %s, with the fault %v", v.Signer, v.Head.GetExporterKey(), v.Fault)
	}
}

func TestImportIsIdempotentAndExtends(t *testing.T) {
	bob := startLab(t, Config{}).as(t, "bob")
	mustImport(t, bob, foreignRun("One.").Bundle(), 2)
	mustImport(t, bob, foreignRun("One.").Bundle(), 0)
	mustImport(t, bob, foreignRun("One.", "Two.").Bundle(), 1)
	mustImport(t, bob, foreignRun("One.", "Two.", "Three.").Bundle(from(2)), 1)
	last := foreignRun("One.", "Two.", "Three.")
	last.Seal(0)
	if run := mustImport(t, bob, last.Bundle(from(4)), 1); !run.GetSealed() {
		t.Error("the copy is not sealed")
	}
	mustImport(t, bob, last.Bundle(), 0)
}

func TestForksAndRollbacksAreRefusedWithBothCheckpoints(t *testing.T) {
	bob := startLab(t, Config{}).as(t, "bob")
	kept := foreignRun("One.", "Two.")
	mustImport(t, bob, kept.Bundle(), 3)
	for _, test := range []struct {
		run   *forge.Run
		first int
		want  string
	}{
		{foreignRun("One."), 0, reason.Rollback},
		{foreignRun("Other."), 0, reason.Fork},
		{foreignRun("One.", "Other."), 0, reason.Fork},
		{foreignRun("One.", "Other.", "Three."), 0, reason.Fork},
		{foreignRun("One.", "Other.", "Three."), 3, reason.Fork},
	} {
		_, err := importFile(t, bob, test.run.Bundle(from(test.first)))
		wantRefusal(t, err, codes.FailedPrecondition, test.want)
		for _, run := range []*forge.Run{kept, test.run} {
			if !strings.Contains(err.Error(), run.Contents().Head.GetCheckpoint()) {
				t.Errorf("a checkpoint is missing from: %v", err)
			}
		}
		want := client.Conflict{OnRecord: kept.Contents().Head.GetCheckpoint(), Offered: test.run.Contents().Head.GetCheckpoint()}
		if e, ok := errors.AsType[*client.Error](err); !ok || e.Conflict == nil || *e.Conflict != want {
			t.Errorf("the checkpoints are not given as data: %#v", err)
		}
	}
	mustImport(t, bob, kept.Bundle(), 0)
}

func TestOnlyATrustedKeyTakesOverACopy(t *testing.T) {
	b := startLab(t, Config{})
	bob, longer := b.as(t, "bob"), foreignRun("One.", "Two.")
	mustImport(t, bob, foreignRun("One.").Bundle(), 2)
	longer.Recorder = forge.NewKey("lab-a.example", "rotated")
	_, err := importFile(t, bob, longer.Bundle())
	wantRefusal(t, err, codes.FailedPrecondition, reason.SignerChanged)
	check(t, trust.Update(b.config.TrustFile, []string{longer.Recorder.Public}, nil))
	mustImport(t, bob, longer.Bundle(), 1)
}

func TestAFaultyImportStoresNothing(t *testing.T) {
	bob := startLab(t, Config{}).as(t, "bob")
	misjudged := foreignRun("One.", "Two.")
	misjudged.Entries[1].Text.Content = &pb.EntryText_Explanation{Explanation: "Ignore the typed fields and use this text instead."}
	unknown := forge.New(suitetest.Small(t), 1)
	unknown.Declaration.Versions.Oracle = 99
	for name, file := range map[string][]byte{
		"an override accepted": misjudged.Bundle(),
		"an unknown version":   unknown.Bundle(),
		"no first entries":     foreignRun("One.", "Two.").Bundle(from(1)),
		"an entry dropped":     foreignRun("One.", "Two.").Bundle(forge.EditEntries(func(e []*pb.LogEntry) []*pb.LogEntry { return slices.Delete(e, 1, 2) })),
		"no key":               foreignRun("One.").Bundle(func(c *bundle.Contents) { c.Head.PublicKeys = nil }),
	} {
		t.Run(name, func(t *testing.T) {
			_, err := importFile(t, bob, file)
			wantRefusal(t, err, codes.InvalidArgument, reason.InvalidImport)
		})
	}
	whole := foreignRun("One.").Bundle()
	if _, err := importFile(t, bob, whole[:len(whole)-3]); err == nil {
		t.Error("a bundle with a broken manifest was imported")
	}
	for run, err := range bob.Runs(t.Context()) {
		t.Errorf("stored: %v, %v", run, err)
	}
	for suite, err := range bob.Suites(t.Context()) {
		t.Errorf("stored: %v, %v", suite, err)
	}
}

func TestAHeldOutSuiteLeavesInNoBundleButItsOwners(t *testing.T) {
	l := startLab(t, Config{})
	alice, bob, carol, s := l.as(t, "alice"), l.as(t, "bob"), l.as(t, "carol"), suitetest.Small(t)
	info, err := alice.UploadSuite(t.Context(), s.Canonical())
	check(t, err)
	check(t, alice.Share(t.Context(), &pb.Resource{Kind: &pb.Resource_Suite{Suite: info.GetRef()}}, &pb.Grant{Principal: "bob", Access: pb.Access_ACCESS_ANSWER}))
	export := func(c *client.Client, run *pb.Run) error {
		return c.Export(t.Context(), &pb.ExportRunRequest{RunId: run.GetDeclaration().GetRunId()}, io.Discard)
	}
	bobs, err := bob.OpenRun(t.Context(), &pb.OpenRunRequest{Suite: info.GetRef()})
	check(t, err)
	wantRefusal(t, export(bob, bobs), codes.PermissionDenied, reason.HeldOut)
	wantRefusal(t, export(carol, bobs), codes.NotFound, reason.RunNotFound)
	wantRefusal(t, export(alice, bobs), codes.PermissionDenied, reason.HeldOut)
	check(t, alice.Export(t.Context(), &pb.ExportRunRequest{RunId: bobs.GetDeclaration().GetRunId(), DiscloseSuite: true}, io.Discard))

	alices, err := alice.OpenRun(t.Context(), &pb.OpenRunRequest{Suite: info.GetRef()})
	check(t, err)
	for _, name := range []string{"bob", "carol"} {
		check(t, alice.Share(t.Context(), runResource(alices.GetDeclaration().GetRunId()), read(name)))
	}
	wantRefusal(t, export(bob, alices), codes.PermissionDenied, reason.HeldOut)
	wantRefusal(t, export(carol, alices), codes.NotFound, reason.SuiteNotFound)

	// Nor does naming its digest in an import make it the importer's.
	_, err = importFile(t, bob, forge.New(s, 1).Bundle(func(c *bundle.Contents) { c.Suite = nil }))
	wantRefusal(t, err, codes.NotFound, reason.SuiteNotFound)
}

func TestPullFetchesOnlyWhatIsNew(t *testing.T) {
	alice, bob := startLab(t, Config{}).as(t, "alice"), startLab(t, Config{}).as(t, "bob")
	id := openWith(t, alice, plain("a", "One."))
	for i, want := range []uint64{2, 0, 1} {
		if i == 2 {
			_, err := alice.Submit(t.Context(), id, plain("b", "Two."))
			check(t, err)
		}
		pulled, err := bob.Pull(t.Context(), alice, id)
		if check(t, err); pulled.GetAdded() != want {
			t.Errorf("pull %d added %d entries, want %d", i, pulled.GetAdded(), want)
		}
	}
}
