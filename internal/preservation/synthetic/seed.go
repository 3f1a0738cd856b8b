package synthetic

import (
	"crypto/hmac"
	"crypto/pbkdf2"
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// A Seed is the secret that fixes a suite. Every choice comes from a cryptographic stream under it, so
// any number of cases tell nothing of the seed, nor of its other cases.
type Seed [sha256.Size]byte

// stretching makes each guess at a seed cost this many rounds of HMAC.
const stretching = 600_000

// NewSeed returns the seed of a text of any length.
func NewSeed(text string) (seed Seed, err error) {
	key, err := pbkdf2.Key(sha256.New, text, []byte("evidex synthetic cases"), stretching, len(seed))
	copy(seed[:], key)
	return seed, err
}

// random draws only whole words from ChaCha8, whose output is specified, so no Go release changes a case.
type random struct{ stream *rand.ChaCha8 }

// derive returns a seed for one purpose, which tells nothing of s.
func (s Seed) derive(purpose ...string) Seed {
	mac := hmac.New(sha256.New, s[:])
	mac.Write([]byte(strings.Join(purpose, " ")))
	return Seed(mac.Sum(nil))
}

func (s Seed) random(purpose ...string) random { return random{rand.NewChaCha8(s.derive(purpose...))} }

// below returns a number from 0 to n-1.
func (r random) below(n int) int { return int(r.stream.Uint64() % uint64(n)) }

func (r random) percent(p int) bool { return r.below(100) < p }

// A span includes both its ends.
type span struct{ least, most int }

func (r random) within(s span) int { return s.least + r.below(s.most-s.least+1) }

// hex returns up to 32 digits.
func (r random) hex(digits int) string {
	return fmt.Sprintf("%016x%016x", r.stream.Uint64(), r.stream.Uint64())[:digits]
}

func pick[T any](r random, items []T) T { return items[r.below(len(items))] }

// sample returns n of the items, or all if there are fewer, in a random order.
func sample[T any](r random, items []T, n int) []T {
	items, n = slices.Clone(items), min(n, len(items))
	for i := range n {
		k := i + r.below(len(items)-i)
		items[i], items[k] = items[k], items[i]
	}
	return items[:n]
}

func shuffled[T any](r random, items []T) []T { return sample(r, items, len(items)) }

// anagrams returns the six numbers that three different digits make.
func (r random) anagrams() []string {
	d := sample(r, strings.Split("123456789", ""), 3)
	a, b, c := d[0], d[1], d[2]
	return shuffled(r, []string{a + b + c, a + c + b, b + a + c, b + c + a, c + a + b, c + b + a})
}
