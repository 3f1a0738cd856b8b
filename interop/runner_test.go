package interop

import (
	"context"
	"encoding/xml"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/testkit/testenv"
	"github.com/evidex-protocol/evidex/interop/internal/proxy"
	"github.com/evidex-protocol/evidex/interop/internal/wire"
)

type sender = func(proto.Message) error

// behind serves the reference server through a handler, which gets the call's real one as pass.
func behind(t *testing.T, handle func(ctx context.Context, call proxy.Call, send sender, pass proxy.Handler) error) (Target, func()) {
	t.Helper()
	target, met := reference(t)
	address, stop, err := proxy.Listen(func(ctx context.Context, call proxy.Call, send sender) error {
		return handle(ctx, call, send, met.Server)
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(stop)
	target.Address = address
	return target, stop
}

func mustTest(t *testing.T, target Target, options Options) *Report {
	t.Helper()
	report, err := TestServer(t.Context(), target, options)
	if err != nil {
		t.Fatal(err)
	}
	if sum := report.Passed + report.Failed + report.Skipped + report.KnownFailing; sum != len(report.Cases) {
		t.Fatalf("the counts add up to %d, and there are %d cases", sum, len(report.Cases))
	}
	for _, result := range report.Cases {
		if result.Status != Passed && result.Reason == "" {
			t.Errorf("%s is %s without a reason", result.Name, result.Status)
		}
	}
	return report
}

func attained(report *Report) (names []string) {
	for _, level := range report.Levels {
		if level.Attained {
			names = append(names, level.Name)
		}
	}
	return names
}

func TestALiveServerCanBeTestedAgain(t *testing.T) {
	target, _ := reference(t)
	target.Tokens = target.Tokens[:2]
	options := Options{Run: []string{"open/*", "runs/*", "isolation/*", "share/*", "held-out/*", "slots/*", "suite/example-*"}, Timeout: patience}
	for range 2 {
		if report := mustTest(t, target, options); report.Failed > 0 || report.Passed == 0 {
			t.Fatal(text(t, report))
		}
	}
}

func TestASkippedCaseDeniesItsLevel(t *testing.T) {
	target, _ := reference(t)
	options := Options{Levels: []string{"unknown-fields"}, Timeout: patience}
	if report := mustTest(t, target, options); !slices.Equal(attained(report), options.Levels) || report.Incomplete() || report.Fails() {
		t.Fatal(text(t, report))
	}
	options.Skip = []string{"unknown-fields/in-claim"}
	if report := mustTest(t, target, options); attained(report) != nil || !report.Incomplete() || report.Fails() {
		t.Fatal(text(t, report))
	}
}

func TestLevelsComeFromCapabilities(t *testing.T) {
	target, _ := behind(t, func(ctx context.Context, call proxy.Call, send sender, pass proxy.Handler) error {
		if call.Method.Parent().Name() != "ExchangeService" {
			return status.Error(codes.Unimplemented, "only the first level")
		}
		return pass(ctx, call, func(m proto.Message) error {
			if capabilities, ok := m.(*pb.GetCapabilitiesResponse); ok {
				capabilities.Levels, capabilities.Features = []pb.Level{pb.Level_LEVEL_EXCHANGE}, nil
			}
			return send(m)
		})
	})
	options := Options{Run: []string{"capabilities/*", "seal/*"}, Timeout: patience}
	if report := mustTest(t, target, options); report.Fails() || report.Passed != 2 || !strings.Contains(text(t, report), "does not claim ledger") {
		t.Fatal(text(t, report))
	}
	options.Levels = []string{"ledger"}
	if report := mustTest(t, target, options); !report.Fails() {
		t.Fatalf("a demanded level is not claimed:\n%s", text(t, report))
	}
}

func TestKnownFailing(t *testing.T) {
	target, _ := behind(t, func(ctx context.Context, call proxy.Call, send sender, pass proxy.Handler) error {
		if call.Name() == "SealRun" {
			return status.Error(codes.Internal, "\x1b[2Jbroken <&>")
		}
		return pass(ctx, call, send)
	})
	for _, c := range []struct {
		name         string
		known, stale []string
		fails        bool
	}{
		{name: "none", fails: true},
		{name: "covered", known: []string{"seal/*"}},
		{name: "covered by requirement", known: []string{"LED-9"}},
		{name: "did not run", known: []string{"seal/*", "watch/*"}},
		{name: "passes now", known: []string{"seal/*", "open/defaults"}, stale: []string{"open/defaults"}, fails: true},
		{name: "no such case", known: []string{"seal/*", "gone"}, stale: []string{"gone"}, fails: true},
	} {
		t.Run(c.name, func(t *testing.T) {
			report := mustTest(t, target, Options{Run: []string{"seal/twice", "open/defaults"}, KnownFailing: c.known, Timeout: patience})
			if diff := cmp.Diff(c.stale, report.Stale); diff != "" || report.Fails() != c.fails {
				t.Errorf("fails: %t; stale entries: %s", report.Fails(), diff)
			}
			var page strings.Builder
			if err := report.WriteHTML(&page); err != nil || strings.Contains(page.String(), "<&>") || !strings.Contains(page.String(), "broken &lt;&amp;&gt;") {
				t.Errorf("the page must quote the failure as text (%v)", err)
			}
			if strings.Contains(text(t, report), "\x1b") {
				t.Error("the server's escape sequence reaches the terminal")
			}
			var out strings.Builder
			var document junitSuites
			if err := report.WriteJUnit(&out); err != nil || xml.Unmarshal([]byte(out.String()), &document) != nil {
				t.Fatalf("the JUnit report is not XML: %v", err)
			}
			var failures int
			for _, suite := range document.Suites {
				failures += suite.Failures
			}
			if want := report.Failed + len(c.stale); failures != want || strings.Count(out.String(), "<failure") != want {
				t.Errorf("the JUnit report has %d failures, want %d", failures, want)
			}
		})
	}
}

func TestNothingListens(t *testing.T) {
	address, err := freeAddress()
	if err != nil {
		t.Fatal(err)
	}
	if _, err := TestServer(t.Context(), Target{Address: address}, Options{}); err == nil || !strings.Contains(err.Error(), "no server answers at "+address) {
		t.Fatalf("got %v", err)
	}
}

func TestAServerThatHangs(t *testing.T) {
	for name, everything := range map[string]bool{"on one RPC": false, "altogether": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var hung atomic.Bool
			target, _ := behind(t, func(ctx context.Context, call proxy.Call, send sender, pass proxy.Handler) error {
				if call.Name() == "Submit" || everything && hung.Load() {
					hung.Store(true)
					<-ctx.Done()
				}
				return pass(ctx, call, send)
			})
			report := mustTest(t, target, Options{Timeout: time.Second, Parallel: 2 * maxTimeouts})
			if report.Halted == "" || !report.Fails() || report.Skipped == 0 || !strings.Contains(text(t, report), "ran out of") {
				t.Fatal(text(t, report))
			}
			var out strings.Builder
			var document junitSuites
			if err := report.WriteJUnit(&out); err != nil || xml.Unmarshal([]byte(out.String()), &document) != nil || document.Errors != 1 ||
				!strings.Contains(out.String(), `<error message="the run was halted`) {
				t.Errorf("the JUnit report has %d errors, and must have the halt as one (%v)", document.Errors, err)
			}
		})
	}
}

func TestAServerThatDies(t *testing.T) {
	var calls atomic.Int32
	dying := make(chan struct{})
	target, stop := behind(t, func(ctx context.Context, call proxy.Call, send sender, pass proxy.Handler) error {
		if calls.Add(1) == 60 {
			close(dying)
			<-ctx.Done()
		}
		return pass(ctx, call, send)
	})
	go func() { <-dying; stop() }()
	report := mustTest(t, target, Options{Timeout: patience})
	if !strings.Contains(report.Halted, "stopped answering") || report.Passed == 0 || report.Failed == 0 || attained(report) != nil {
		t.Fatal(text(t, report))
	}
}

// No case may pass, or stop the run, because a reply holds nothing to disagree with.
func TestAServerThatAnswersWithEmptyMessages(t *testing.T) {
	target, _ := behind(t, func(ctx context.Context, call proxy.Call, send sender, pass proxy.Handler) error {
		if call.Name() == "GetCapabilities" {
			return pass(ctx, call, send)
		}
		return send(wire.New(call.Method.Output()))
	})
	for _, result := range mustTest(t, target, Options{Timeout: patience}).Cases {
		if result.Status == Passed && !strings.Contains(strings.ToLower(result.Name), "capabilities") {
			t.Errorf("%s passes", result.Name)
		}
	}
}

func TestBadAdapters(t *testing.T) {
	const hello = `read line; echo '{"name":"x","features":["calls"]}'; `
	for name, c := range map[string]struct {
		script, want string
		timeout      time.Duration
	}{
		"logs on standard output": {hello + `read line; echo starting`, "logs belong on standard error", patience},
		"exits":                   {hello + `read line; echo out of cheese >&2; exit 7`, "out of cheese", patience},
		"hangs":                   {hello + `read line; sleep 60`, "did not reply in time", time.Second},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			options := Options{Run: []string{"client/opens-a-run"}, Timeout: c.timeout}
			report, err := TestClient(t.Context(), []string{testenv.Tool(t, "sh"), "-c", c.script}, options)
			if err != nil {
				t.Fatal(err)
			}
			if report.Failed != 1 || !strings.Contains(text(t, report), c.want) {
				t.Fatal(text(t, report))
			}
		})
	}
}
