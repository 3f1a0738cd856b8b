package matrix

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/testing/protocmp"

	"github.com/evidex-protocol/evidex/client"
	"github.com/evidex-protocol/evidex/interop"
	"github.com/evidex-protocol/evidex/interop/internal/process"
)

func TestConformance(t *testing.T) {
	t.Parallel()
	for _, l := range languages {
		t.Run(l.name, func(t *testing.T) {
			t.Parallel()
			options := interop.Options{Timeout: 2 * time.Minute}
			if l.sdk {
				options.Levels = []string{"client", "watch", "verify", "digest"}
			}
			report, err := interop.TestClient(t.Context(), l.adapter(t), options)
			check(t, err)
			if t.Logf("%d cases passed", report.Passed); report.Fails() || report.Passed == 0 {
				check(t, report.WriteText(t.Output()))
				t.Fail()
			}
		})
	}
}

func TestOwnTests(t *testing.T) {
	t.Parallel()
	t.Run("python", func(t *testing.T) {
		t.Parallel()
		command := python(t, "-m", "pytest", "--quiet")
		evidex(t)
		run(t, inProject(t, "client/python"), command...)
	})
	t.Run("typescript", func(t *testing.T) {
		t.Parallel()
		command := node(t, "--test", "dist/test/client.test.js", "dist/test/guard.test.js")
		evidex(t)
		run(t, inProject(t, "client/typescript"), command...)
	})
}

const token = "secret"

func startServer(t *testing.T, command []string) (address string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	address = listener.Addr().String()
	check(t, listener.Close())
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Env = append(os.Environ(), "EVIDEX_CONFORMANCE_ADDR="+address, "EVIDEX_CONFORMANCE_TOKENS=alice="+token, "EVIDEX_CONFORMANCE_DIR="+t.TempDir())
	server, err := process.Start(cmd)
	check(t, err)
	t.Cleanup(server.Stop)
	c, err := client.Dial(address, client.Options{Token: token, MaxTries: 12})
	check(t, err)
	defer c.Close()
	if _, err := c.Capabilities(t.Context()); err != nil {
		t.Fatalf("%v: %s", err, server.Describe())
	}
	return address
}

type item struct {
	Key         string         `json:"key"`
	Observation jsontext.Value `json:"observation"`
}

type reply struct {
	RunID   string `json:"run_id"`
	Results []struct {
		ScoringDigest string `json:"scoring_digest"`
	} `json:"results"`
	Submissions []item `json:"submissions"`
	Error       any    `json:"error"`
}

func ask(t *testing.T, a *process.Adapter, address string, request map[string]any) (r reply) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	request["address"], request["token"] = address, token
	answer, err := a.Ask(ctx, request)
	check(t, err)
	data, err := json.Marshal(answer)
	check(t, err)
	if check(t, json.Unmarshal(data, &r)); r.Error != nil {
		t.Fatalf("%s: %v", request["op"], r.Error)
	}
	return r
}

// samples returns the valid vectors that fit in one call together, with their digests.
func samples(t *testing.T) (items []item, digests []any) {
	vectors, err := interop.Vectors()
	check(t, err)
	for _, v := range vectors {
		if digest := v.Want["scoring_digest"]; digest != nil && v.JSON != nil && len(v.JSON) < 8<<10 {
			items, digests = append(items, item{fmt.Sprint(len(items), "/", strings.ReplaceAll(v.Name, " ", "_")), v.JSON}), append(digests, digest)
		}
	}
	return items, digests
}

func TestEveryLanguageReadsWhatEveryOtherSends(t *testing.T) {
	t.Parallel()
	items, digests := samples(t)
	for name, command := range servers {
		t.Run(name+"-server", func(t *testing.T) {
			t.Parallel()
			address := startServer(t, command(t))
			adapters, runs := map[string]*process.Adapter{}, map[string]string{}
			defer func() {
				for _, a := range adapters {
					a.Stop()
				}
			}()
			for _, l := range languages {
				t.Run(l.name+"-sends", func(t *testing.T) {
					a := &process.Adapter{Command: l.adapter(t)}
					adapters[l.name] = a
					id := ask(t, a, address, map[string]any{"op": "open", "model": l.name}).RunID
					var got []any
					for _, result := range ask(t, a, address, map[string]any{"op": "submit", "run_id": id, "submissions": items}).Results {
						got = append(got, result.ScoringDigest)
					}
					if diff := cmp.Diff(digests, got); diff != "" || len(got) == 0 {
						t.Fatalf("digests (-want +got):\n%s", diff)
					}
					runs[l.name] = id
					t.Logf("%d observations", len(got))
				})
			}
			for reader, a := range adapters {
				for sender, id := range runs {
					t.Run(reader+"-reads-"+sender, func(t *testing.T) {
						got := ask(t, a, address, map[string]any{"op": "list", "run_id": id}).Submissions
						if len(got) != len(items) {
							t.Fatalf("got %d of %d", len(got), len(items))
						}
						for i := range items {
							wantSame(t, items[i], got[i])
						}
					})
				}
			}
		})
	}
}

func wantSame(t *testing.T, sent, received item) {
	want, err := client.UnmarshalObservation(sent.Observation)
	check(t, err)
	got, err := client.UnmarshalObservation(received.Observation)
	check(t, err)
	if sent.Key != received.Key || !proto.Equal(want, got) {
		t.Errorf("%s came back as %s (-sent +received):\n%s", sent.Key, received.Key, cmp.Diff(want, got, protocmp.Transform()))
	}
}
