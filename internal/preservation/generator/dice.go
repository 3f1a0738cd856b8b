package generator

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"slices"
)

// dice makes choices by hashing their names. Unlike a stream of random numbers, one choice never
// shifts another, so a perturbation changes only what it means to, on every platform and Go release.
type dice [sha256.Size]byte

// on returns the dice for a named choice.
func (d dice) on(names ...string) dice {
	data := d[:]
	for _, name := range names {
		data = append(binary.AppendUvarint(data, uint64(len(name))), name...)
	}
	return sha256.Sum256(data)
}

func (d dice) number() uint64 { return binary.BigEndian.Uint64(d[:]) }

// below returns a number from 0 to n-1.
func (d dice) below(n int) int { return int(d.number() % uint64(n)) }

func (d dice) hex(digits int) string { return hex.EncodeToString(d[:])[:digits] }

func pick[T any](d dice, items []T) T { return items[d.below(len(items))] }

// shuffled returns a copy of items in which the order of any two depends on their names alone.
func shuffled[T any](d dice, items []T, name func(T) string) []T {
	place := make(map[string]uint64, len(items))
	for _, item := range items {
		place[name(item)] = d.on(name(item)).number()
	}
	return slices.SortedStableFunc(slices.Values(items), func(a, b T) int { return cmp.Compare(place[name(a)], place[name(b)]) })
}
