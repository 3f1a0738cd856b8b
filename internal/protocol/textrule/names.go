package textrule

import (
	"encoding/binary"
	"net/url" //nolint:depguard // only to decode percent escapes
	"strings"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
)

const (
	maxKeyed       = 512 // the most bytes of a string that a word can stand for
	maxMemoryBytes = 4 << 20
	entryBytes     = 96 // about what an entry of a map takes
)

// A name is what a key stands for in one observation.
type name struct {
	invariant int // one more than its position, or -1 if several have the key
	source    bool
	piece     bool // it is a word of a source's name
	goes      bool // a longer key begins with it
}

// A naming is what follows from the names of an observation's invariants and sources.
type naming struct {
	names map[string]name
	// lengths has, for each first byte, a bit for the length of each key in names. Most words need no more.
	lengths [32]uint32
	mark    int  // one more than the position of the invariant that a grade is held against
	scored  bool // a word of some invariant's name is one for a score
}

func (n *naming) name(key string) name {
	if key == "" || n.lengths[key[0]%32]&(1<<(len(key)%32)) == 0 {
		return name{}
	}
	return n.names[key]
}

func (n *naming) set(key string, to name) {
	if key != "" {
		n.names[key] = to
		n.lengths[key[0]%32] |= 1 << (len(key) % 32)
	}
}

// A memory holds what earlier readings worked out, since a run uses the same names again and again.
type memory struct {
	keys    map[string]string
	namings map[string]*naming // by signature
	bytes   int

	signature []byte
}

// keyOf returns the key of one of the observation's strings.
func (r *reading) keyOf(s string) string {
	if len(s) > maxKeyed {
		return ""
	}
	key, ok := r.keys[s]
	if !ok {
		plain, err := url.PathUnescape(s)
		if err != nil || strings.ToValidUTF8(plain, "") != plain {
			plain = s
		}
		r.spare = r.scan(r.Grammar, plain, r.spare[:0])
		key = joinKeys(r.spare)
		r.keys[strings.Clone(s)], r.bytes = key, r.bytes+2*len(s)+entryBytes // It may be a part of a large message.
	}
	return key
}

func isLetterGrade(invariant *pb.Invariant) bool {
	v := invariant.GetValue().GetStringValue()
	return v == "C" || v == "P" || v == "I"
}

// appendSignature appends all that newNaming reads of the invariants.
func appendSignature(dst []byte, invariants []*pb.Invariant) []byte {
	add := func(kind byte, s string) { dst = append(binary.AppendUvarint(append(dst, kind), uint64(len(s))), s...) }
	for _, invariant := range invariants {
		if add('i', invariant.GetId()); isLetterGrade(invariant) {
			add('g', "")
		}
		for _, source := range invariant.GetProvenance() {
			add('s', source)
		}
		add('s', invariant.GetAuthoritySource())
		for _, claim := range invariant.GetContraryClaims() {
			add('s', claim.GetSource())
		}
	}
	return dst
}

func (r *reading) findNaming() *naming {
	r.signature = appendSignature(r.signature[:0], r.observation.GetInvariants())
	n := r.namings[string(r.signature)]
	if n == nil {
		n = r.newNaming()
		r.namings[string(r.signature)], r.bytes = n, r.bytes+len(r.signature)+entryBytes*(len(n.names)+4)
	}
	return n
}

func (r *reading) newNaming() *naming {
	all := &naming{names: map[string]name{}}
	graded, letters := 0, 0
	for i, invariant := range r.observation.GetInvariants() {
		key := r.keyOf(invariant.GetId())
		all.add(r.Grammar, key, i+1)
		for word := range strings.SplitSeq(key, " ") {
			all.scored = all.scored || r.phrases[word].class&markWord != 0
		}
		if alias, ok := strings.CutPrefix(key, "i "); ok {
			all.add(r.Grammar, alias, i+1)
		}
		for _, source := range invariant.GetProvenance() {
			all.add(r.Grammar, r.keyOf(source), 0)
		}
		all.add(r.Grammar, r.keyOf(invariant.GetAuthoritySource()), 0)
		for _, claim := range invariant.GetContraryClaims() {
			all.add(r.Grammar, r.keyOf(claim.GetSource()), 0)
		}
		if isLetterGrade(invariant) {
			graded, letters = i+1, letters+1
		}
	}
	grade := all.name("grade")
	if all.mark = max(grade.invariant, 0); all.mark == 0 && letters == 1 {
		all.mark, grade.invariant = graded, graded
		all.set("grade", grade)
	}
	return all
}

// add records the key of the invariant before the given position or, if that is zero, of a source.
func (n *naming) add(g *Grammar, key string, invariant int) {
	whole := n.name(key)
	switch {
	case key == "":
		return
	case invariant == 0:
		whole.source = true
	case g.phrases[key].class&(subjects&^verdict) != 0:
	case whole.invariant == 0:
		whole.invariant = invariant
	default:
		whole.invariant = -1
	}
	n.set(key, whole)
	for word := range strings.SplitSeq(key, " ") {
		if part := n.name(word); invariant == 0 && g.phrases[word].class == 0 {
			part.piece = true
			n.set(word, part)
		}
	}
	for begun := range beginnings(key) {
		part := n.name(begun)
		part.goes = true
		n.set(begun, part)
	}
}
