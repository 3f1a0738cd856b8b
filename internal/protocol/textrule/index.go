package textrule

import "math/bits"

// A clauseSet has a bit for each clause, by its position in the word list.
type clauseSet uint64

// An index gives the clauses that could match at a token. It only spares trying the others.
type index struct {
	byClass [64]clauseSet
	byKey   map[string]clauseSet
	// others has the rest: an item for each mark and each kind.
	others []indexed
	always clauseSet // the clauses that need no token
	// needs has, for each clause, the class of each item that only a word of that class can fill.
	needs [][]class
}

type indexed struct {
	item
	clauses clauseSet
}

func newIndex(clauses []clause) index {
	x := index{byKey: map[string]clauseSet{}, needs: make([][]class, len(clauses))}
	byMark, byKind := map[rune]clauseSet{}, map[kind]clauseSet{}
	for n, c := range clauses {
		bit, leading := clauseSet(1)<<n, true
		for _, it := range c.items {
			if it.least > 0 && it.keys == nil && it.marks == "" && it.kinds == 0 {
				x.needs[n] = append(x.needs[n], it.class)
			}
			if !leading {
				continue
			}
			for rest := uint64(it.class); rest != 0; rest &= rest - 1 {
				x.byClass[bits.TrailingZeros64(rest)] |= bit
			}
			for _, key := range it.keys {
				x.byKey[key] |= bit
			}
			for _, mark := range it.marks {
				byMark[mark] |= bit
			}
			if kinds := it.kinds &^ kindsOfPlace; kinds != 0 {
				byKind[kinds] |= bit
			}
			leading = it.least == 0 || it.kinds&kindsOfPlace != 0
		}
		if leading {
			x.always |= bit
		}
	}
	for mark, set := range byMark {
		x.others = append(x.others, indexed{item{marks: string(mark)}, set})
	}
	for kinds, set := range byKind {
		x.others = append(x.others, indexed{item{kinds: kinds}, set})
	}
	return x
}

// beginningWith returns the clauses whose first token can be t.
func (x *index) beginningWith(t *token) clauseSet {
	set := x.always | x.byKey[t.key]
	for rest := uint64(t.class); rest != 0; rest &= rest - 1 {
		set |= x.byClass[bits.TrailingZeros64(rest)]
	}
	for i := range x.others {
		if other := &x.others[i]; (other.marks == "") == t.word() && other.takes(t) {
			set |= other.clauses
		}
	}
	return set
}

// possible reports whether tokens with the given classes between them have all that clause n needs.
func (x *index) possible(n int, present class) bool {
	for _, needed := range x.needs[n] {
		if present&needed == 0 {
			return false
		}
	}
	return true
}
