package receipt

import (
	"maps"
	"slices"
)

// History knows which receipts have succeeded which. The zero value knows none.
//
// Only authentic receipts count, so a forger can neither retire a receipt nor spoil its id. Nothing
// else is asked of a successor, so a pass stays retired after the fail that replaced it has expired.
// An issuer can retire only its own receipts, and only with one for the same proposition.
type History struct {
	contents   map[name]map[Digest]bool
	successors map[place]map[string]bool
}

// name identifies a receipt; place also says which proposition it is about.
type (
	name  struct{ issuer, id string }
	place struct {
		name
		claim Digest
	}
)

func (r *Receipt) place(id string) place { return place{name{r.Issuer, id}, r.Claim.Digest} }

// Add takes a verified receipt into account, if it is authentic.
func (h *History) Add(result *Result) {
	if !result.Authentic {
		return
	}
	r := result.Receipt
	insert(&h.contents, r.place(r.ID).name, result.content)
	if r.Supersedes != "" {
		insert(&h.successors, r.place(r.Supersedes), r.ID)
	}
}

func insert[K, V comparable](sets *map[K]map[V]bool, key K, member V) {
	if *sets == nil {
		*sets = map[K]map[V]bool{}
	}
	if (*sets)[key] == nil {
		(*sets)[key] = map[V]bool{}
	}
	(*sets)[key][member] = true
}

// Recall returns a result that a History can use, for a receipt that was found authentic before and
// has been kept safe since. The result never qualifies.
func Recall(data []byte) *Result {
	result := new(Verifier).Verify(data)
	result.Authentic, result.Findings = result.Receipt != nil, nil
	return result
}

// Against returns what the history knows against relying on a receipt. That can stop the receipt from
// qualifying, but never changes its validity or status.
func (h *History) Against(result *Result) []Finding {
	if !result.Authentic {
		return nil
	}
	var found findings
	r := result.Receipt
	if contents := h.contents[r.place(r.ID).name]; len(contents) > 1 || len(contents) == 1 && !contents[result.content] {
		found.add(Disqualifies, "RECEIPT_MUTATED", "the issuer has signed different receipts with the id %.200q", r.ID)
	}
	if successors := h.successorsOf(r); len(successors) > 0 {
		found.add(Disqualifies, "SUPERSEDED", "the receipt is superseded by %.200q", successors[0])
		if h.succeedsItself(r) {
			found.add(Disqualifies, "SUPERSESSION_CYCLE", "the receipt is among its own successors")
		}
	}
	return found
}

func (h *History) successorsOf(r *Receipt) []string {
	return slices.Sorted(maps.Keys(h.successors[r.place(r.ID)]))
}

func (h *History) succeedsItself(r *Receipt) bool {
	seen := map[string]bool{}
	for queue := []string{r.ID}; len(queue) > 0; queue = queue[1:] {
		for id := range h.successors[r.place(queue[0])] {
			if !seen[id] {
				seen[id] = true
				queue = append(queue, id)
			}
		}
	}
	return seen[r.ID]
}

// VerifyAll verifies receipts that are presented together, each in the light of the others.
func (v *Verifier) VerifyAll(receipts [][]byte) []*Result {
	var h History
	results := make([]*Result, len(receipts))
	for i, data := range receipts {
		results[i] = v.Verify(data)
		h.Add(results[i])
	}
	for _, result := range results {
		if !result.Authentic {
			continue
		}
		r := result.Receipt
		result.Findings, result.SupersededBy = append(result.Findings, h.Against(result)...), h.successorsOf(r)
		if r.Supersedes != "" && h.contents[r.place(r.Supersedes).name] == nil {
			(*findings)(&result.Findings).add(Notes, "PREDECESSOR_NOT_PRESENTED", "its predecessor %.200q was not presented", r.Supersedes)
		}
	}
	return results
}
