package rules

import (
	"slices"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
)

// Replay reads a journal into memory, and checks each link. The zero value is empty.
type Replay struct {
	declaration *pb.RunDeclaration
	entries     []Entry
	terms       map[string][]uint64
}

// Extend adds the journal's next entry, unless it lacks the witness that its type needs. Another
// server's journal can hold anything.
func (r *Replay) Extend(next *pb.Entry) error {
	if r.Size() == 0 {
		r.declaration, r.entries, r.terms = next.GetDeclaration(), []Entry{{}}, map[string][]uint64{}
		return nil
	}
	e := Decode(r.declaration.GetRunId(), next)
	e.Index = r.Size()
	if err := r.Journal().admit(e); err != nil {
		return err
	}
	terms, err := Terms(e, r.Entry)
	if err != nil {
		return err
	}
	for _, term := range slices.Compact(slices.Sorted(slices.Values(terms))) {
		r.terms[term] = append(r.terms[term], e.GetIndex())
	}
	r.entries = append(r.entries, e)
	return nil
}

// Journal returns the journal that has been read, as its owner holds it.
func (r *Replay) Journal() Journal { return Open(r.declaration, r.declaration.GetOwner(), r) }

// Size implements Entries.
func (r *Replay) Size() uint64 { return uint64(len(r.entries)) }

// Entry implements Entries.
func (r *Replay) Entry(index uint64) (Entry, error) { return r.entries[index], nil }

// First implements Entries.
func (r *Replay) First(term string, after uint64, limit int) ([]uint64, error) {
	start, _ := slices.BinarySearch(r.terms[term], after+1)
	found := r.terms[term][start:]
	return slices.Clip(found[:min(limit, len(found))]), nil
}

// Last implements Entries.
func (r *Replay) Last(term string) (uint64, error) {
	if found := r.terms[term]; len(found) > 0 {
		return found[len(found)-1], nil
	}
	return 0, nil
}
