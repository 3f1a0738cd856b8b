package play

import (
	"context"
	"crypto/sha256"
	"fmt"

	"github.com/evidex-protocol/evidex/internal/protocol/checkpoint"
	"github.com/evidex-protocol/evidex/interop/internal/tree"
)

func init() {
	checks["checkpoint"] = checkCheckpoint
	checks["texts"] = checkTexts
	checks["proofs"] = checkProofs
}

func asList(v any) []any    { list, _ := v.([]any); return list }
func asString(v any) string { s, _ := v.(string); return s }

// history is a run as the server now shows it.
type history struct {
	entries []any
	// heads[n-1] is the checkpoint that the first n entries hash to.
	heads []checkpoint.Checkpoint
}

func (p *Player) history(ctx context.Context, run any) (history, error) {
	listing, err := p.Call(ctx, "ListEntries", tree.Map{"run_id": run})
	h := history{entries: asList(tree.Get(listing, "entries"))}
	origin := fmt.Sprint(tree.Get(p.target.Variables, "capabilities.log_name"), "/", run)
	var merkle checkpoint.Tree
	for _, entry := range h.entries {
		merkle.Add(checkpoint.LeafHash([]byte(asString(tree.Get(entry, "leaf")))))
		h.heads = append(h.heads, checkpoint.Checkpoint{Origin: origin, Size: merkle.Size(), Root: merkle.Root()})
	}
	return h, err
}

// checkCheckpoint verifies the signed `note`, or each of `notes`, against the entries of `run`, and
// yields its `size`, or their `sizes`.
func checkCheckpoint(ctx context.Context, p *Player, with tree.Map) (any, []string, error) {
	h, err := p.history(ctx, with["run"])
	if err != nil {
		return nil, nil, err
	}
	var keys []string
	for _, key := range asList(tree.Get(p.target.Variables, "capabilities.public_keys")) {
		keys = append(keys, asString(key))
	}
	notes := asList(with["notes"])
	if notes == nil {
		notes = []any{with["note"]}
	}
	var sizes []any
	for _, note := range notes {
		size, problem := h.verify(asString(note), keys)
		if problem != "" {
			return note, []string{problem}, nil
		}
		sizes = append(sizes, float64(size))
	}
	return tree.Map{"size": sizes[0], "sizes": sizes}, nil, nil
}

func (h history) verify(note string, keys []string) (size uint64, problem string) {
	head, err := checkpoint.Open(note, keys...)
	switch {
	case err != nil:
		problem = err.Error()
	case head.Size == 0 || head.Size > uint64(len(h.heads)):
		problem = fmt.Sprintf("the checkpoint has size %d, and the run lists %d entries", head.Size, len(h.heads))
	case head.Origin != h.heads[0].Origin:
		problem = fmt.Sprintf("the checkpoint's origin is %q, and must be %q", head.Origin, h.heads[0].Origin)
	case head.Root != h.heads[head.Size-1].Root:
		problem = fmt.Sprintf("the checkpoint's root is not that of the first %d entries as they are now listed", head.Size)
	}
	return head.Size, problem
}

// checkTexts verifies the salt and text digest of each submission in `run`, and yields their `count`.
func checkTexts(ctx context.Context, p *Player, with tree.Map) (any, []string, error) {
	const saltBytes = 16
	h, err := p.history(ctx, with["run"])
	var problems []string
	salts := map[string]bool{}
	for i, entry := range h.entries {
		if tree.Get(entry, "entry.submission") == nil {
			continue
		}
		salt := asString(tree.Get(entry, "salt"))
		digest := sha256.Sum256([]byte(salt + asString(tree.Get(entry, "text"))))
		switch {
		case len(salt) != saltBytes:
			problems = append(problems, fmt.Sprintf("entry %d has %d bytes of salt, and must have 16", i, len(salt)))
		case salts[salt]:
			problems = append(problems, fmt.Sprintf("entry %d has the salt of an earlier entry", i))
		case tree.Get(entry, "entry.text_digest") != string(digest[:]):
			problems = append(problems, fmt.Sprintf("entry %d: text_digest is not the SHA-256 of its salt and text", i))
		}
		salts[salt] = true
	}
	return tree.Map{"count": float64(len(salts))}, problems, err
}

// checkProofs verifies every proof of one `kind`, inclusion or consistency, at every size that `run`
// has reached, and yields their `count`. With `sizes`, it takes only those sizes, and their last entries.
func checkProofs(ctx context.Context, p *Player, with tree.Map) (any, []string, error) {
	h, err := p.history(ctx, with["run"])
	if err != nil {
		return nil, nil, err
	}
	var problems []string
	var count float64
	var sizes map[uint64]bool
	if chosen := asList(with["sizes"]); chosen != nil {
		sizes = map[uint64]bool{}
		for _, size := range chosen {
			n, _ := size.(float64)
			sizes[uint64(n)] = true
		}
	}
	for _, head := range h.heads {
		for i := range head.Size {
			if sizes != nil && (!sizes[head.Size] || !sizes[i+1]) {
				continue
			}
			method, request := "GetInclusionProof", tree.Map{"index": float64(i), "size": float64(head.Size)}
			verify := func(proof [][]byte) error {
				return head.CheckInclusion(i, []byte(asString(tree.Get(h.entries[i], "leaf"))), proof)
			}
			if with["kind"] == "consistency" {
				method, request = "GetConsistencyProof", tree.Map{"old_size": float64(i + 1), "new_size": float64(head.Size)}
				verify = func(proof [][]byte) error { return checkpoint.CheckConsistency(h.heads[i], head, proof) }
			}
			request["run_id"] = with["run"]
			response, err := p.Call(ctx, method, request)
			if err != nil {
				return nil, nil, err
			}
			var proof [][]byte
			for _, hash := range asList(tree.Get(response, "hashes")) {
				proof = append(proof, []byte(asString(hash)))
			}
			if err := verify(proof); err != nil {
				problems = append(problems, err.Error())
			}
			count++
		}
	}
	return tree.Map{"count": count}, problems, nil
}
