package play

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"strings"

	"golang.org/x/mod/sumdb/note"

	"github.com/evidex-protocol/evidex/internal/protocol/checkpoint"
	"github.com/evidex-protocol/evidex/interop/internal/tree"
)

// These functions make checkpoints that no server under test has signed: those of another lab, and
// those that a verifying client must refuse.
func init() {
	tree.Functions["$otherKey"] = func(seed any, _ tree.Map) (any, error) {
		_, verifier, err := otherKey(asString(seed))
		return verifier, err
	}
	tree.Functions["$checkpoint"] = checkpointOf
	tree.Functions["$resign"] = resign
	tree.Functions["$spoil"] = spoilSignature
}

// otherKey is a key that no server has. It guards nothing, so its seed is public.
func otherKey(seed string) (signer, verifier string, err error) {
	entropy := sha256.Sum256([]byte(seed))
	return note.GenerateKey(bytes.NewReader(entropy[:]), "conformance.invalid")
}

func signAsOther(head checkpoint.Checkpoint, seed string) (any, error) {
	key, _, err := otherKey(seed)
	if err != nil {
		return nil, err
	}
	signer, err := note.NewSigner(key)
	if err != nil {
		return nil, err
	}
	return head.Sign(signer)
}

// checkpointOf signs the tree of some entries for an `origin`, with the other key of a `seed`.
func checkpointOf(entries any, options tree.Map) (any, error) {
	var merkle checkpoint.Tree
	for _, entry := range asList(entries) {
		merkle.Add(checkpoint.LeafHash([]byte(asString(tree.Get(entry, "leaf")))))
	}
	return signAsOther(checkpoint.Checkpoint{Origin: asString(options["origin"]), Size: merkle.Size(), Root: merkle.Root()}, asString(options["seed"]))
}

// resign signs a checkpoint with the other key, after changing its `size` or making its root the
// hash of `root`, if either is given.
func resign(signed any, options tree.Map) (any, error) {
	head, err := checkpoint.Parse(asString(signed))
	if err != nil {
		return nil, err
	}
	if size, ok := options["size"].(float64); ok {
		head.Size = uint64(size)
	}
	if root, ok := options["root"].(string); ok {
		head.Root = checkpoint.LeafHash([]byte(root))
	}
	return signAsOther(head, "")
}

// spoilSignature flips one bit of a note's last signature, and leaves its key id.
func spoilSignature(signed any, _ tree.Map) (any, error) {
	text := strings.TrimSuffix(asString(signed), "\n")
	start := strings.LastIndex(text, " ") + 1
	signature, err := base64.StdEncoding.DecodeString(text[start:])
	if err != nil || len(signature) == 0 {
		return nil, errors.New("the note has no signature")
	}
	signature[len(signature)/2] ^= 1
	return text[:start] + base64.StdEncoding.EncodeToString(signature) + "\n", nil
}
