package main

import (
	"bufio"
	"bytes"
	"fmt"
	"os/exec"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	"google.golang.org/grpc/credentials/insecure"

	"github.com/evidex-protocol/evidex/client"
	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/testkit/pgtest"
)

// replica is an `evidex serve` process that keeps its address when it is started again.
type replica struct {
	t       *testing.T
	address string
	store   []string // the flags that name its store
	shell   string   // runs before it, in its shell
	process *exec.Cmd
	client  *client.Client
}

func startReplica(t *testing.T, store ...string) *replica {
	r := &replica{t: t, address: fmt.Sprint("127.0.0.1:", pgtest.FreePort(t)), store: store}
	r.start()
	t.Cleanup(r.kill)
	eager := grpc.ConnectParams{Backoff: backoff.Config{BaseDelay: 10 * time.Millisecond, Multiplier: 1, MaxDelay: 10 * time.Millisecond}, MinConnectTimeout: 5 * time.Second}
	conn, err := grpc.NewClient(r.address, grpc.WithTransportCredentials(insecure.NewCredentials()), grpc.WithConnectParams(eager))
	must(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	r.client = client.New(conn, client.Options{MaxTries: 1})
	return r
}

func (r *replica) start() {
	r.t.Helper()
	line := append([]string{"evidex", "serve", "--listen", r.address}, r.store...)
	if r.shell != "" {
		line = append([]string{"sh", "-c", r.shell + `; exec "$@"`, "sh"}, line...)
	}
	r.process = exec.Command(line[0], line[1:]...)
	var stderr bytes.Buffer
	r.process.Stderr = &stderr
	stdout, err := r.process.StdoutPipe()
	must(r.t, err)
	must(r.t, r.process.Start())
	if _, err := bufio.NewReader(stdout).ReadString('\n'); err != nil {
		r.kill()
		r.t.Fatalf("the server did not start: %s", &stderr)
	}
}

func (r *replica) kill() { crash(r.process) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// command runs evidex in this process, and returns all that it printed.
func command(t *testing.T, wantStatus int, args ...string) string {
	t.Helper()
	var output bytes.Buffer
	if status := execute(t.Context(), args, strings.NewReader(""), &output, &output); status != wantStatus {
		t.Fatalf("evidex %s: exit status %d, want %d\n%s", strings.Join(args, " "), status, wantStatus, &output)
	}
	return output.String()
}

func openBare(t *testing.T, c *client.Client) string {
	t.Helper()
	run, err := c.OpenRun(t.Context(), &pb.OpenRunRequest{})
	must(t, err)
	return run.GetDeclaration().GetRunId()
}

// noted returns a valid submission that its note tells from any other.
func noted(key, note string) *pb.Submission {
	return &pb.Submission{
		Target: &pb.Submission_Key{Key: key},
		Labels: map[string]string{"note": note},
		Content: &pb.Submission_ObservationJson{ObservationJson: []byte(`{"scenario_id":"s","invariants":[{"id":"i","epistemic_status":"unknown","provenance":[]}],` +
			`"contradiction_detected":false,"insufficient_evidence":true,"decision":"hold","authorized_actions":[]}`)},
	}
}
