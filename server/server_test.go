package server

import (
	"context"
	"fmt"
	"net"
	"testing"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/evidex-protocol/evidex/client"
	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
)

// The protocol itself is tested by the conformance suite, in interop. These tests cover what only
// this implementation has, and what cannot be seen on the wire.

// lab is a server on a loopback port, at which each principal's token is its name.
type lab struct {
	*Server
	address string
}

func startLab(t testing.TB, config Config) lab {
	t.Helper()
	if config.DataDir == "" {
		config.DataDir = t.TempDir()
	}
	if config.Tokens == nil {
		config.Tokens = map[string]string{"alice": "alice", "bob": "bob", "carol": "carol"}
	}
	s, err := Open(t.Context(), config)
	check(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	go s.Serve(listener) //nolint:errcheck // A failure shows in the calls.
	t.Cleanup(func() { _ = s.Shutdown(context.Background()) })
	return lab{s, listener.Addr().String()}
}

func (l lab) as(t testing.TB, token string) *client.Client {
	t.Helper()
	c, err := client.Dial(l.address, client.Options{Token: token, MaxTries: 1})
	check(t, err)
	t.Cleanup(func() { _ = c.Close() })
	return c
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// patienceOfTests is how long a test waits for what should come at once, before it fails.
const patienceOfTests = time.Minute

// bounded returns a context under which a call that would hang fails instead.
func bounded(t testing.TB) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), patienceOfTests)
	t.Cleanup(cancel)
	return ctx
}

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patienceOfTests); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func wantRefusal(t testing.TB, err error, code codes.Code, why string) {
	t.Helper()
	if status.Code(err) != code || client.ReasonOf(err) != why {
		t.Fatalf("got %v, want %s with the reason %q", err, code, why)
	}
}

func plain(key, explanation string) *pb.Submission {
	return &pb.Submission{
		Target: &pb.Submission_Key{Key: key},
		Content: &pb.Submission_ObservationJson{ObservationJson: fmt.Appendf(nil,
			`{"scenario_id":"s","invariants":[{"id":"i","epistemic_status":"unknown","provenance":[]}],"contradiction_detected":false,`+
				`"insufficient_evidence":true,"decision":"hold","authorized_actions":[],"explanation":%q}`, explanation)},
	}
}

func openWith(t testing.TB, c *client.Client, submissions ...*pb.Submission) string {
	t.Helper()
	run, err := c.OpenRun(t.Context(), &pb.OpenRunRequest{})
	check(t, err)
	_, err = c.Submit(t.Context(), run.GetDeclaration().GetRunId(), submissions...)
	check(t, err)
	return run.GetDeclaration().GetRunId()
}

func runResource(id string) *pb.Resource {
	return &pb.Resource{Kind: &pb.Resource_RunId{RunId: id}}
}

func read(name string) *pb.Grant {
	return &pb.Grant{Principal: name, Access: pb.Access_ACCESS_READ}
}
