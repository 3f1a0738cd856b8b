package conntable

import (
	"net"
	"testing"
)

// pipes is a listener that always has a connection ready.
type pipes struct{ net.Listener }

func (pipes) Accept() (net.Conn, error) {
	conn, _ := net.Pipe()
	return conn, nil
}

// accept adds a connection for each owner, of which "" is none.
func accept(t *testing.T, table *Table, owners ...string) (conns []*Conn) {
	for _, owner := range owners {
		conn, err := table.Listen(pipes{}).Accept()
		if err != nil {
			t.Fatal(err)
		}
		if conns = append(conns, Of(conn.LocalAddr())); owner != "" {
			Of(conn.LocalAddr()).Claim(owner)
		}
	}
	return conns
}

// wantOpen takes an o for each connection that is open, and a dash for each that is closed.
func wantOpen(t *testing.T, conns []*Conn, want string) {
	t.Helper()
	got := ""
	for _, c := range conns {
		got += map[bool]string{true: "o", false: "-"}[c.open.Err() == nil]
	}
	if got != want {
		t.Errorf("the connections are %s, want %s", got, want)
	}
}

func TestANewcomerDisplacesWhoeverHasMost(t *testing.T) {
	table := New(4, 1)
	conns := accept(t, table, "bob", "alice", "alice", "alice")
	conns[1].Claim("alice")
	conns = append(conns, accept(t, table, "")...)
	wantOpen(t, conns, "oo-oo")
	conns = append(conns, accept(t, table, "", "", "")...)
	wantOpen(t, conns, "oo----oo")
	table.CloseUnclaimed()
	wantOpen(t, conns, "oo------")
	table.CloseAll()
	wantOpen(t, conns, "--------")
}

func TestTooManyAnonymousCallsCloseTheConnectionWithMost(t *testing.T) {
	conns := accept(t, New(4, 3), "", "")
	done := conns[0].Anonymous()
	done()
	done()
	for range 3 {
		defer conns[1].Anonymous()()
	}
	wantOpen(t, conns, "oo")
	for range 3 {
		defer conns[0].Anonymous()()
	}
	wantOpen(t, conns, "o-")
}
