package promptfoo

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/evidex-protocol/evidex/internal/formats/results"
)

// A test is what the rows of all columns and repeats have in common. Rows are told to be of one test by
// their content, since each repeat gets an index of its own, and indexes shift as tests come and go.
type test struct {
	description string
	input       results.Digest
	// indexes has one for each repeat: its testIdx, or failing that its count within a column.
	indexes map[int]bool
	// named has the named scores that the test declares, or that any of its rows has.
	named map[string]bool
}

// A repeat is one row of each column.
type repeat struct {
	*test
	index int
}

// A place is what a repeat is in a run.
type place struct {
	id    string
	epoch uint32
}

type testKey struct {
	description   string
	input, target results.Digest
}

// keyOf tells a row's test. The target is that of all its assertions.
func keyOf(r *row) testKey {
	key := testKey{description: results.Text(r.TestCase.Description), input: r.Vars.digest()}
	if len(r.TestCase.Vars) > 0 { // A row's own also hold earlier outputs.
		key.input = r.TestCase.Vars.digest()
	}
	var asserted strings.Builder
	each(r.TestCase.Assert, func(a *assertion) { fmt.Fprintf(&asserted, "%q %x\n", a.Type, results.DigestOfJSON(a.Value)) })
	key.target = results.DigestOf(asserted.String())
	return key
}

// arrange gives each repeat its place. A test's id is its description if no other has that, and otherwise the
// start of the digest of its variables. If the file does not state the epochs, they are as many as all tests
// come in multiples of. What a test has beyond them are copies of it, which count as further samples.
func arrange(tests []*test, stated uint32) (places map[repeat]place, epochs uint32) {
	described, common := map[string]int{}, 0
	for _, t := range tests {
		described[t.description]++
		for n := len(t.indexes); n > 0; {
			common, n = n, common%n
		}
	}
	epochs, places = cmp.Or(stated, uint32(common)), map[repeat]place{}
	sorted := map[*test][]int{}
	for _, t := range tests {
		sorted[t] = slices.Sorted(maps.Keys(t.indexes))
	}
	copies, taken := map[string]int{}, map[string]bool{}
	for _, t := range slices.SortedStableFunc(slices.Values(tests), func(a, b *test) int { return cmp.Compare(sorted[a][0], sorted[b][0]) }) {
		name := t.description
		if name == "" || described[name] > 1 {
			name = hex.EncodeToString(t.input[:6])
		}
		for indexes := range slices.Chunk(sorted[t], int(epochs)) {
			id := name
			for taken[id] {
				copies[name]++
				id = fmt.Sprintf("%s-%d", name, copies[name]+1)
			}
			taken[id] = true
			for i, index := range indexes {
				places[repeat{t, index}] = place{id, uint32(i + 1)}
			}
		}
	}
	return places, epochs
}
