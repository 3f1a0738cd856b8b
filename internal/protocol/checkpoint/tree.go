package checkpoint

import (
	"crypto/sha256"
	"fmt"
	"math/bits"
	"slices"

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
	size     uint64
	frontier []Hash // one for each bit set in size, the largest subtree first
}

// ResumeTree returns the tree of that size whose Frontier was saved.
func ResumeTree(size uint64, frontier []byte) (*Tree, error) {
	if len(frontier) != bits.OnesCount64(size)*tlog.HashSize {
		return nil, fmt.Errorf("a tree of %d leaves cannot have a frontier of %d bytes", size, len(frontier))
	}
	t := &Tree{size: size}
	for hash := range slices.Chunk(frontier, tlog.HashSize) {
		t.frontier = append(t.frontier, Hash(hash))
	}
	return t, nil
}

// Add appends a leaf, by its LeafHash.
func (t *Tree) Add(leafHash Hash) {
	node, top := leafHash, len(t.frontier)
	for range bits.TrailingZeros64(^t.size) {
		top--
		node = tlog.NodeHash(t.frontier[top], node)
	}
	t.frontier = append(t.frontier[:top], node)
	t.size++
}

// Size returns the number of leaves.
func (t *Tree) Size() uint64 { return t.size }

// Root returns the RFC 6962 root hash.
func (t *Tree) Root() Hash {
	if t.size == 0 {
		return sha256.Sum256(nil)
	}
	root := t.frontier[len(t.frontier)-1]
	for _, left := range slices.Backward(t.frontier[:len(t.frontier)-1]) {
		root = tlog.NodeHash(left, root)
	}
	return root
}

// NextSubtree returns the root of the subtree of 2^level leaves that the next leaf would complete,
// without adding that leaf. Size()+1 must be a multiple of 2^level.
func (t *Tree) NextSubtree(level int, leafHash Hash) Hash {
	node := leafHash
	for i := range level {
		node = tlog.NodeHash(t.frontier[len(t.frontier)-1-i], node)
	}
	return node
}

// Frontier returns all that ResumeTree needs besides the size.
func (t *Tree) Frontier() []byte {
	saved := make([]byte, 0, len(t.frontier)*tlog.HashSize)
	for _, hash := range t.frontier {
		saved = append(saved, hash[:]...)
	}
	return saved
}
