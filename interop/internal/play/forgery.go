package play

import (
	"bytes"
	"encoding/base64"
	"errors"
	"strings"

	"golang.org/x/mod/sumdb/note"

	"github.com/evidex-protocol/evidex/internal/checkpoint"
	"github.com/evidex-protocol/evidex/interop/internal/tree"
)

// These functions make the checkpoints that a verifying client must refuse, or must not.
func init() {
	tree.Functions["$otherKey"] = func(any, tree.Map) (any, error) {
		_, verifier, err := otherKey()
		return verifier, err
	}
	tree.Functions["$resign"] = resign
	tree.Functions["$spoil"] = spoilSignature
}

// otherKey is a key that no server has. It guards nothing, so its seed is fixed.
func otherKey() (signer, verifier string, err error) {
	return note.GenerateKey(bytes.NewReader(make([]byte, 32)), "conformance.invalid")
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
	key, _, err := otherKey()
	if err != nil {
		return nil, err
	}
	signer, err := note.NewSigner(key)
	if err != nil {
		return nil, err
	}
	return head.Sign(signer)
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
