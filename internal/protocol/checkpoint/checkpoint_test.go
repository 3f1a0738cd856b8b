package checkpoint_test

import (
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"

	"github.com/evidex-protocol/evidex/internal/protocol/checkpoint"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func newKey() (note.Signer, string) {
	private, public, err := note.GenerateKey(rand.Reader, "lab.example")
	return must(note.NewSigner(must(private, err))), public
}

func TestOpen(t *testing.T) {
	signer, public := newKey()
	_, other := newKey()
	want := checkpoint.Checkpoint{Origin: "lab.example/run", Size: 12, Root: checkpoint.LeafHash(nil)}
	signed := must(want.Sign(signer))
	sign := func(text string) string { return string(must(note.Sign(&note.Note{Text: text}, signer))) }
	for name, tt := range map[string]struct {
		signed string
		keys   []string
		want   error
	}{
		"genuine":         {signed, []string{other, public, public}, nil},
		"extension line":  {sign(want.Text() + "more\n"), []string{public}, nil},
		"another key":     {signed, []string{other}, checkpoint.ErrUnknownKey},
		"no keys":         {signed, nil, checkpoint.ErrUnknownKey},
		"changed size":    {strings.Replace(signed, "\n12\n", "\n13\n", 1), []string{public}, checkpoint.ErrBadSignature},
		"unsigned":        {want.Text(), []string{public}, checkpoint.ErrMalformed},
		"leading zero":    {sign(strings.Replace(want.Text(), "\n12\n", "\n012\n", 1)), []string{public}, checkpoint.ErrMalformed},
		"some other note": {sign("hello\n"), []string{public}, checkpoint.ErrMalformed},
	} {
		got, err := checkpoint.Open(tt.signed, tt.keys...)
		if !errors.Is(err, tt.want) || err == nil && got != want {
			t.Errorf("%s: Open = %v, %v; want error %v", name, got, err, tt.want)
		}
	}
}

func TestTreeAndProofsAgreeWithTlog(t *testing.T) {
	var stored []tlog.Hash
	reader := tlog.HashReaderFunc(func(indexes []int64) (hashes []tlog.Hash, _ error) {
		for _, i := range indexes {
			hashes = append(hashes, stored[i])
		}
		return hashes, nil
	})
	wire := func(hashes []tlog.Hash) (proof [][]byte) {
		for _, hash := range hashes {
			proof = append(proof, hash[:])
		}
		return proof
	}
	tree := new(checkpoint.Tree)
	var heads []checkpoint.Checkpoint
	for n := range int64(35) {
		leaf := fmt.Append(nil, n)
		stored = append(stored, must(tlog.StoredHashes(n, leaf, reader))...)
		if (n+1)%4 != 0 {
			tree.Add(checkpoint.LeafHash(leaf))
		} else if tree.Complete(2, checkpoint.LeafHash(leaf)) != stored[tlog.StoredHashIndex(2, n/4)] {
			t.Errorf("wrong subtree at leaf %d", n)
		}
		tree = must(checkpoint.ResumeTree(tree.Size(), tree.Frontier()))
		head := checkpoint.Checkpoint{Origin: "o", Size: tree.Size(), Root: tree.Root()}
		if head.Root != must(tlog.TreeHash(n+1, reader)) {
			t.Fatalf("wrong root at size %d", n+1)
		}
		heads = append(heads, head)
		for i := range n + 1 {
			inclusion := wire(must(tlog.ProveRecord(n+1, i, reader)))
			consistency := wire(must(tlog.ProveTree(n+1, i+1, reader)))
			if err := errors.Join(head.CheckInclusion(uint64(i), fmt.Append(nil, i), inclusion),
				checkpoint.CheckConsistency(heads[i], head, consistency)); err != nil {
				t.Fatal(err)
			}
			fork := heads[i]
			fork.Root[0]++
			if head.CheckInclusion(uint64(i), []byte("other"), inclusion) == nil || checkpoint.CheckConsistency(fork, head, consistency) == nil {
				t.Fatalf("a false claim about entry %d of %d verifies", i, n+1)
			}
		}
	}
}

func FuzzParse(f *testing.F) {
	signer, _ := newKey()
	f.Add(must(checkpoint.Checkpoint{Origin: "o", Size: 3}.Sign(signer)))
	f.Fuzz(func(t *testing.T, signed string) {
		if c, err := checkpoint.Parse(signed); err == nil && !strings.HasPrefix(signed, c.Text()) {
			t.Errorf("Parse(%q) = %q", signed, c.Text())
		}
	})
}
