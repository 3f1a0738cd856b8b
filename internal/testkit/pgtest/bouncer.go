package pgtest

import (
	"cmp"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/evidex-protocol/evidex/internal/testkit/testenv"
)

// Bouncer is a PgBouncer in transaction mode, which lives until its test ends.
type Bouncer struct{ host string }

// Few sessions, taken in turn, make sure that a client's transactions meet different ones.
const bouncerConfig = `[databases]
* = host=127.0.0.1 port=%d user=evidex
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = %d
unix_socket_dir =
auth_type = any
pool_mode = transaction
default_pool_size = 3
server_round_robin = 1
`

// StartBouncer finds pgbouncer on PATH or where Debian puts it, and starts it in front of the server.
func (s *Server) StartBouncer(t testing.TB) Bouncer {
	t.Helper()
	onPath, _ := exec.LookPath("pgbouncer")
	program, err := exec.LookPath(cmp.Or(onPath, "/usr/sbin/pgbouncer"))
	if err != nil {
		testenv.Missing(t, "PgBouncer is not installed")
	}
	dir, port := newDir(t), FreePort(t)
	cmd := unprivileged(dir, program, "pgbouncer.ini")
	if err = os.WriteFile(filepath.Join(dir, "pgbouncer.ini"), fmt.Appendf(nil, bouncerConfig, s.port, port), 0o644); err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	b := Bouncer{fmt.Sprint("127.0.0.1:", port)}
	await(t, "PgBouncer listens", func() bool {
		conn, err := net.Dial("tcp", b.host)
		return err == nil && conn.Close() == nil
	})
	return b
}

// URL returns the address of one of the server's databases.
func (b Bouncer) URL(database string) string { return address(b.host, database) }
