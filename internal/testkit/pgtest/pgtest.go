// Package pgtest starts a real PostgreSQL server for a test, on loopback and in a temporary folder.
package pgtest

import (
	"bytes"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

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
	// The folder is not the test's own, which another user cannot enter.
	dir, err := os.MkdirTemp("", "evidex-postgres-")
	if err != nil {
		t.Fatal(err)
	}
	s := &Server{t: t, bin: filepath.Dir(found[len(found)-1]), dir: dir, port: FreePort(t)}
	t.Cleanup(func() {
		_ = s.command("pg_ctl", "stop", "--mode=immediate").Run()
		_ = os.RemoveAll(dir)
	})
	if os.Geteuid() == 0 {
		s.run(exec.Command("chown", "nobody", dir))
	}
	s.run(s.command("initdb", "--username=evidex", "--auth=trust", "--no-sync", "--no-locale", "--encoding=UTF8"))
	s.Resume()
	return s
}

// command drops root's rights, with which PostgreSQL refuses to run.
func (s *Server) command(name string, args ...string) *exec.Cmd {
	line := append([]string{filepath.Join(s.bin, name), "--pgdata", filepath.Join(s.dir, "data")}, args...)
	if os.Geteuid() == 0 {
		line = append([]string{"setpriv", "--reuid=nobody", "--regid=65534", "--clear-groups"}, line...)
	}
	cmd := exec.Command(line[0], line[1:]...)
	cmd.Dir = s.dir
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
	url, drop, err := store.Scratch(t.Context(), fmt.Sprintf("postgres://evidex@127.0.0.1:%d/postgres?sslmode=disable", s.port))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = drop() })
	return url
}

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
