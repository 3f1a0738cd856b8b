//go:build linux && (amd64 || arm64)

package disktest

import (
	"bytes"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

// sectorBytes is what a disk writes whole or not at all.
const sectorBytes = 512

// A Recording is the history of a folder that started empty, as changes and syncs at numbered points.
//
// It promises only what POSIX does. A sync of a file keeps its sectors and its size, and a sync of a
// folder its names. Of the changes since, any may be kept and any lost.
type Recording struct {
	t    testing.TB
	path string

	mu      sync.Mutex
	now     int
	root    *node
	nodes   map[uint64]*node
	written *node // by the call before this one
}

// A node is a file or a folder.
type node struct {
	// file stays open, so that no other gets its inode.
	file    *os.File
	content []byte
	names   map[string]*node // nil for a file
	changes []change
	syncs   []int
}

// A change sets a name in a folder, or a file's size, or one of its sectors.
type change struct {
	point  int
	name   string
	child  *node // nil if the name was removed
	offset int   // the new size, if there is no sector
	sector []byte
}

// Record starts the history of an empty folder.
func Record(t testing.TB, path string) *Recording {
	r := &Recording{t: t, path: path, nodes: map[uint64]*node{}}
	r.root = r.scan(path)
	return r
}

// Observe is the function to give to [Start].
func (r *Recording) Observe(call Call) unix.Errno {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.advance()
	if r.written = r.nodes[call.inode]; r.written != nil && call.Kind == Sync {
		r.read(r.written)
		r.now++
		r.written.syncs = append(r.written.syncs, r.now)
	}
	return 0
}

// Now returns a point that follows all that has happened so far.
func (r *Recording) Now() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.advance()
	return r.now
}

// advance finds what has changed since the last call, by looking at the folder.
func (r *Recording) advance() {
	r.now++
	r.scan(r.path)
	if r.written != nil {
		r.read(r.written)
	}
}

// scan returns nil for a path that has just gone.
func (r *Recording) scan(path string) *node {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	info, err := file.Stat()
	if err != nil {
		r.t.Error(err)
		return nil
	}
	inode := info.Sys().(*syscall.Stat_t).Ino
	n := r.nodes[inode]
	if n == nil {
		n = &node{file: file}
		r.nodes[inode] = n
		r.t.Cleanup(func() { _ = file.Close() })
	} else {
		defer file.Close()
	}
	if !info.IsDir() {
		if info.Size() != int64(len(n.content)) {
			r.read(n)
		}
		return n
	}
	listed, _ := file.Readdirnames(0)
	listed = slices.AppendSeq(listed, maps.Keys(n.names))
	slices.Sort(listed)
	if n.names == nil {
		n.names = map[string]*node{}
	}
	for _, name := range slices.Compact(listed) {
		if child := r.scan(filepath.Join(path, name)); child != n.names[name] {
			n.names[name], n.changes = child, append(n.changes, change{point: r.now, name: name, child: child})
		}
	}
	return n
}

func (r *Recording) read(n *node) {
	info, err := n.file.Stat()
	if err != nil || info.IsDir() {
		return
	}
	content := make([]byte, info.Size())
	size, _ := io.ReadFull(io.NewSectionReader(n.file, 0, info.Size()), content)
	if content = content[:size]; size != len(n.content) {
		n.changes = append(n.changes, change{point: r.now, offset: size})
	}
	for offset := 0; offset < size; offset += sectorBytes {
		sector := content[offset:min(offset+sectorBytes, size)]
		if !bytes.HasPrefix(n.content[min(offset, len(n.content)):], sector) {
			n.changes = append(n.changes, change{point: r.now, offset: offset, sector: bytes.Clone(sector)})
		}
	}
	n.content = content
}

// ForgetSyncs makes the history that of the same program with syncing switched off, for the files that
// were made under a name.
func (r *Recording) ForgetSyncs(name string) {
	for _, n := range r.nodes {
		if filepath.Base(n.file.Name()) == name {
			n.syncs = nil
		}
	}
}

// Rebuild fills an empty folder with what a loss of power at a point could have left.
func (r *Recording) Rebuild(path string, point int, dice *rand.Rand) error {
	return r.root.rebuild(path, point, dice)
}

// survivors returns the synced changes, and of the others none, all, the first few, or some.
func (n *node) survivors(point int, dice *rand.Rand) (kept []change) {
	synced := 0
	for _, at := range n.syncs {
		if at <= point {
			synced = at
		}
	}
	chance, until := []float64{0, 0.5, 0.98, 1, 1}[dice.IntN(5)], point
	if dice.IntN(3) == 0 {
		until = synced + dice.IntN(point-synced+1)
	}
	for _, c := range n.changes {
		if c.point <= synced || c.point <= until && dice.Float64() < chance {
			kept = append(kept, c)
		}
	}
	return kept
}

func (n *node) rebuild(path string, point int, dice *rand.Rand) error {
	var content []byte
	names := map[string]*node{}
	for _, c := range n.survivors(point, dice) {
		switch {
		case c.name != "":
			names[c.name] = c.child
		case c.sector == nil:
			content = append(content, make([]byte, max(0, c.offset-len(content)))...)[:c.offset]
		case c.offset < len(content):
			copy(content[c.offset:], c.sector)
		}
	}
	if n.names == nil {
		return os.WriteFile(path, content, 0o600)
	}
	err := os.MkdirAll(path, 0o700)
	for _, name := range slices.Sorted(maps.Keys(names)) {
		if err == nil && names[name] != nil {
			err = names[name].rebuild(filepath.Join(path, name), point, dice)
		}
	}
	return err
}
