package server

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"iter"
	"strconv"
	"strings"

	"google.golang.org/protobuf/proto"

	"github.com/evidex-protocol/evidex/internal/protocol/reason"
)

// maxPageBytes leaves room, within gRPC's usual 4 MiB, for a token and a checkpoint.
const maxPageBytes = 4<<20 - 64<<10

// A listing issues and reads the page tokens of one list. A token is a position with a checksum that
// ties it to its list. It grants nothing, so it needs no key, and any replica can read it.
type listing string

func newListing(names ...string) listing { return listing(strings.Join(names, " ")) }

const checksumBytes = 6

func (l listing) checksum(position string) []byte {
	sum := sha256.Sum256([]byte(string(l) + "\n" + position))
	return sum[:checksumBytes]
}

func (l listing) token(position string) string {
	return base64.RawURLEncoding.EncodeToString(append(l.checksum(position), position...))
}

var errPageToken = refuse(reason.InvalidPageToken, "the page token is not one of this listing's; start again with none")

// position returns "" for the first page.
func (l listing) position(token string) (string, error) {
	if token == "" {
		return "", nil
	}
	raw, err := base64.RawURLEncoding.DecodeString(token)
	if err != nil || len(raw) <= checksumBytes || !bytes.Equal(raw[:checksumBytes], l.checksum(string(raw[checksumBytes:]))) || !storable(string(raw[checksumBytes:])) {
		return "", errPageToken
	}
	return string(raw[checksumBytes:]), nil
}

// index is position for a list of numbered items, which starts at first.
func (l listing) index(token string, first uint64) (uint64, error) {
	position, err := l.position(token)
	if err != nil || position == "" {
		return first, err
	}
	index, err := strconv.ParseUint(position, 10, 64)
	if err != nil {
		return 0, errPageToken
	}
	return index, nil
}

func formatIndex(index uint64) string { return strconv.FormatUint(index, 10) }

func pageSize(asked uint32) int {
	if asked == 0 || asked > maxPageItems {
		return maxPageItems
	}
	return int(asked)
}

// fill takes as many items as fit in a page, and reports whether one was left over.
func fill[T proto.Message](items iter.Seq2[T, error], size uint32) (page []T, more bool, err error) {
	bytes := 0
	for item, err := range items {
		if err != nil {
			return nil, false, err
		}
		if bytes += proto.Size(item) + 8; len(page) == pageSize(size) || bytes > maxPageBytes && len(page) > 0 {
			return page, true, nil
		}
		page = append(page, item)
	}
	return page, false, nil
}

// paginate is fill that also returns the next page's token, from the position after the last item.
func paginate[T proto.Message](l listing, items iter.Seq2[T, error], size uint32, after func(page []T) string) ([]T, string, error) {
	page, more, err := fill(items, size)
	if err != nil || !more {
		return page, "", err
	}
	return page, l.token(after(page)), nil
}

// each yields the items of a slice, converted as they are needed.
func each[S, T any](items []S, convert func(S) T) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for _, item := range items {
			if !yield(convert(item), nil) {
				return
			}
		}
	}
}
