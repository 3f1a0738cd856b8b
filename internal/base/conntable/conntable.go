// Package conntable bounds a server's connections, and the calls on them whose caller is not known.
// At a limit it closes a connection of whoever has most. Refusing the newcomer instead would let one
// peer lock out all others.
package conntable

import (
	"context"
	"net"
	"sync"
)

// A Table holds the open connections of any number of listeners.
type Table struct {
	maxConns, maxAnonymous int

	mu        sync.Mutex
	conns     map[*Conn]struct{}
	anonymous int
	// clock orders the uses of connections.
	clock uint64
}

// New returns a table for this many connections, and this many anonymous calls on all of them.
func New(maxConns, maxAnonymous int) *Table {
	return &Table{maxConns: maxConns, maxAnonymous: maxAnonymous, conns: map[*Conn]struct{}{}}
}

// A Conn is a connection in a table.
type Conn struct {
	net.Conn
	table  *Table
	open   context.Context
	closed context.CancelFunc

	// The table's lock guards these. The owner is empty until a caller has been identified.
	owner     string
	lastUse   uint64
	anonymous int
}

// Listen returns a listener whose connections enter the table.
func (t *Table) Listen(inner net.Listener) net.Listener { return listener{inner, t} }

type listener struct {
	net.Listener
	table *Table
}

func (l listener) Accept() (net.Conn, error) {
	raw, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	t, c := l.table, &Conn{Conn: raw, table: l.table}
	c.open, c.closed = context.WithCancel(context.Background())
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.conns) >= t.maxConns {
		owned := map[string]int{}
		for other := range t.conns {
			owned[other.owner]++
		}
		t.evict(func(other *Conn) int { return owned[other.owner] })
	}
	t.conns[c] = struct{}{}
	c.touch()
	return c, nil
}

// evict closes the connection with the most weight or, of several, the one unused for longest.
func (t *Table) evict(weight func(*Conn) int) {
	var worst *Conn
	for c := range t.conns {
		if worst == nil || weight(c) > weight(worst) || weight(c) == weight(worst) && c.lastUse < worst.lastUse {
			worst = c
		}
	}
	_ = worst.close()
}

// CloseAll closes every connection.
func (t *Table) CloseAll() { t.closeIf(func(*Conn) bool { return true }) }

// CloseUnclaimed closes each connection on which no caller has been identified.
func (t *Table) CloseUnclaimed() { t.closeIf(func(c *Conn) bool { return c.owner == "" }) }

func (t *Table) closeIf(condition func(*Conn) bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for c := range t.conns {
		if condition(c) {
			_ = c.close()
		}
	}
}

// address leads from a call to its connection. gRPC and net/http show a handler only the addresses.
type address struct {
	net.Addr
	conn *Conn
}

// LocalAddr returns an address that [Of] understands. The embedded connection has the plain one.
func (c *Conn) LocalAddr() net.Addr { return address{c.Conn.LocalAddr(), c} }

// Of returns the connection that has this local address. It panics if that is in no table.
func Of(local net.Addr) *Conn { return local.(address).conn }

// Claim records that an identified caller is using the connection.
func (c *Conn) Claim(owner string) {
	c.table.mu.Lock()
	defer c.table.mu.Unlock()
	c.owner = owner
	c.touch()
}

func (c *Conn) touch() {
	c.table.clock++
	c.lastUse = c.table.clock
}

// Anonymous counts a call whose caller is not known, until done is first called.
func (c *Conn) Anonymous() (done func()) {
	c.countAnonymous(1)
	return sync.OnceFunc(func() { c.countAnonymous(-1) })
}

func (c *Conn) countAnonymous(change int) {
	t := c.table
	t.mu.Lock()
	defer t.mu.Unlock()
	if _, open := t.conns[c]; !open {
		return
	}
	c.anonymous += change
	c.touch()
	if t.anonymous += change; t.anonymous > t.maxAnonymous {
		t.evict(func(other *Conn) int { return other.anonymous })
	}
}

// AfterClose calls f in a goroutine of its own once the connection is closed, unless stop comes first.
func (c *Conn) AfterClose(f func()) (stop func() bool) { return context.AfterFunc(c.open, f) }

// Close closes the connection, and takes it out of its table.
func (c *Conn) Close() error {
	c.table.mu.Lock()
	defer c.table.mu.Unlock()
	return c.close()
}

func (c *Conn) close() error {
	delete(c.table.conns, c)
	c.table.anonymous -= c.anonymous
	c.anonymous = 0
	c.closed()
	return c.Conn.Close()
}
