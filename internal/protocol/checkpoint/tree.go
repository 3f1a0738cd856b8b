package checkpoint

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/transparency-dev/merkle/compact"
	"golang.org/x/mod/sumdb/tlog"
)

// Hash is the SHA-256 hash of a leaf or of a node above it.
type Hash = tlog.Hash

// LeafHash returns the RFC 6962 hash of a leaf.
func LeafHash(leaf []byte) Hash { return tlog.RecordHash(leaf) }

// TextDigest returns what a leaf's text_digest must hold for this salt and text.
func TextDigest(salt, text []byte) (digest [sha256.Size]byte) {
	h := sha256.New()
	h.Write(salt)
	h.Write(text)
	h.Sum(digest[:0])
	return digest
}

// Tree computes the root of a growing Merkle tree in logarithmic memory. It keeps only the
// frontier: the root of each largest complete subtree. The zero value is the empty tree.
type Tree struct {
	leaves *compact.Range // nil in the zero value
}

var ranges = &compact.RangeFactory{Hash: func(left, right []byte) []byte {
	node := tlog.NodeHash(Hash(left), Hash(right))
	return node[:]
}}

// ResumeTree returns the tree of that size whose Frontier was saved.
func ResumeTree(size uint64, frontier []byte) (*Tree, error) {
	leaves, err := ranges.NewRange(0, size, slices.Collect(slices.Chunk(slices.Clone(frontier), tlog.HashSize)))
	if err != nil || len(frontier)%tlog.HashSize != 0 {
		return nil, fmt.Errorf("a tree of %d leaves cannot have a frontier of %d bytes", size, len(frontier))
	}
	return &Tree{leaves}, nil
}

// Add appends a leaf, by its LeafHash.
func (t *Tree) Add(leafHash Hash) { t.add(leafHash, nil) }

// Complete is Add that returns the root of the subtree of 2^level leaves that the leaf completes.
// Size()+1 must be a multiple of 2^level.
func (t *Tree) Complete(level int, leafHash Hash) (root Hash) {
	t.add(leafHash, func(node compact.NodeID, hash []byte) {
		if node.Level == uint(level) {
			root = Hash(hash)
		}
	})
	return root
}

func (t *Tree) add(leafHash Hash, visit compact.VisitFn) {
	if t.leaves == nil {
		t.leaves = ranges.NewEmptyRange(0)
	}
	_ = t.leaves.Append(leafHash[:], visit) // It fails only on a frontier of the wrong length.
}

// Size returns the number of leaves.
func (t *Tree) Size() uint64 {
	if t.leaves == nil {
		return 0
	}
	return t.leaves.End()
}

// Root returns the RFC 6962 root hash.
func (t *Tree) Root() Hash {
	if t.Size() == 0 {
		return sha256.Sum256(nil)
	}
	root, _ := t.leaves.GetRootHash(nil) // It fails only for a range that does not start at leaf 0.
	return Hash(root)
}

// Frontier returns all that ResumeTree needs besides the size.
func (t *Tree) Frontier() []byte {
	if t.leaves == nil {
		return []byte{}
	}
	return bytes.Join(t.leaves.Hashes(), nil)
}
