// Package pgtest starts real PostgreSQL servers and PgBouncer for a test, on loopback and in a temporary folder.
package pgtest

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"

	"github.com/evidex-protocol/evidex/internal/storage/store"
	"github.com/evidex-protocol/evidex/internal/testkit/testenv"
)

// Server lives until its test ends.
type Server struct {
	t        testing.TB
	bin, dir string
	port     int
}

// Start finds initdb on PATH or where Debian puts it. Under -short, it skips the test.
func Start(t testing.TB) *Server {
	t.Helper()
	if testing.Short() {
		t.Skip("PostgreSQL is left out of short runs")
	}
	found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb")
	if path, err := exec.LookPath("initdb"); err == nil {
		found = append(found, path)
	}
	if len(found) == 0 {
		testenv.Missing(t, "the PostgreSQL server is not installed")
	}
	initdb, err := filepath.EvalSymlinks(found[len(found)-1]) // The other programs are beside the real one.
	if err != nil {
		t.Fatal(err)
	}
	s := newServer(t, filepath.Dir(initdb))
	s.run(s.command("initdb", "--username=evidex", "--auth=trust", "--no-sync", "--no-locale", "--encoding=UTF8"))
	s.Resume()
	return s
}

func newServer(t testing.TB, bin string) *Server {
	s := &Server{t: t, bin: bin, dir: newDir(t), port: FreePort(t)}
	t.Cleanup(func() { _ = s.command("pg_ctl", "stop", "--mode=immediate").Run() })
	return s
}

// newDir makes a folder for unprivileged. It is not the test's own, which another user cannot enter.
func newDir(t testing.TB) string {
	dir, err := os.MkdirTemp("", "evidex-postgres-")
	if err == nil && os.Geteuid() == 0 {
		err = exec.Command("chown", "nobody", dir).Run()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

func (s *Server) command(name string, args ...string) *exec.Cmd {
	return unprivileged(s.dir, append([]string{filepath.Join(s.bin, name), "--pgdata", filepath.Join(s.dir, "data")}, args...)...)
}

// unprivileged drops root's rights, with which PostgreSQL and PgBouncer refuse to run.
func unprivileged(dir string, line ...string) *exec.Cmd {
	if os.Geteuid() == 0 {
		line = append([]string{"setpriv", "--reuid=nobody", "--regid=65534", "--clear-groups"}, line...)
	}
	cmd := exec.Command(line[0], line[1:]...)
	cmd.Dir = dir
	return cmd
}

func (s *Server) run(cmd *exec.Cmd) {
	s.t.Helper()
	if output, err := cmd.CombinedOutput(); err != nil {
		log, _ := os.ReadFile(filepath.Join(s.dir, "log"))
		s.t.Fatalf("%s: %v\n%s", cmd, err, bytes.Join([][]byte{output, log}, nil))
	}
}

// Crash stops the server without a checkpoint, so that it has to recover.
func (s *Server) Crash() { s.run(s.command("pg_ctl", "stop", "--mode=immediate")) }

// Resume starts the server again, at the same address.
func (s *Server) Resume() {
	options := fmt.Sprintf("-c port=%d -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c max_connections=200", s.port)
	s.run(s.command("pg_ctl", "start", "--wait", "--log", filepath.Join(s.dir, "log"), "-o", options))
}

// NewURL returns the address of an empty store.
func (s *Server) NewURL(t testing.TB) string {
	t.Helper()
	url, drop, err := store.Scratch(t.Context(), s.URL("postgres"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = drop() })
	return url
}

// NewDatabase makes an empty database, and returns its name.
func (s *Server) NewDatabase(t testing.TB) string {
	t.Helper()
	name := "test_" + strings.ToLower(rand.Text())
	Query(t, s.URL("postgres"), `CREATE DATABASE `+name)
	return name
}

// URL returns the address of a database, at the first of this and the other servers that takes writes.
func (s *Server) URL(database string, others ...*Server) string {
	hosts := fmt.Sprint("127.0.0.1:", s.port)
	for _, other := range others {
		hosts += fmt.Sprint(",127.0.0.1:", other.port)
	}
	return address(hosts, database)
}

func address(hosts, database string) string {
	return "postgres://evidex@" + hosts + "/" + database + "?sslmode=disable"
}

// Query runs a statement in a session of its own, and returns the first value that it yields, if any.
func Query(t testing.TB, url, statement string) string {
	t.Helper()
	conn, err := pgconn.Connect(t.Context(), url)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close(t.Context())
	results, err := conn.Exec(t.Context(), statement).ReadAll()
	if err != nil {
		t.Fatal(err)
	} else if len(results[0].Rows) == 0 {
		return ""
	}
	return string(results[0].Rows[0][0])
}

// Set changes a setting of the whole server, and waits until it holds.
func (s *Server) Set(name, value string) {
	s.t.Helper()
	Query(s.t, s.URL("postgres"), `ALTER SYSTEM SET `+name+` = '`+value+`'`)
	s.run(s.command("pg_ctl", "reload"))
	s.Await(`SHOW `+name, value)
}

// Await waits until a query yields a value.
func (s *Server) Await(query, want string) {
	s.t.Helper()
	await(s.t, query+" yields "+want, func() bool { return Query(s.t, s.URL("postgres"), query) == want })
}

func await(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// StartStandby starts a copy of the server, which every commit from then on waits for.
func (s *Server) StartStandby() *Server {
	s.t.Helper()
	standby := newServer(s.t, s.bin)
	standby.run(standby.command("pg_basebackup", "--dbname", s.URL("postgres"), "--write-recovery-conf", "--checkpoint=fast", "--no-sync"))
	standby.Resume()
	s.Set("synchronous_standby_names", "*")
	s.Await(`SELECT sync_state FROM pg_stat_replication`, "sync")
	return standby
}

// Promote makes a standby take writes.
func (s *Server) Promote() { s.run(s.command("pg_ctl", "promote", "--wait")) }

// FreePort returns a loopback port that nothing listens on just now.
func FreePort(t testing.TB) int {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port
}
