package report

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/evidex-protocol/evidex/internal/testkit/testenv"
)

// driver loads the page in a frame of the same origin, so that a probe can use it as a reader would
// while the page's own security policy stays in force.
const driver = `<!DOCTYPE html><iframe width="1200" height="900"></iframe><script>
const frame = document.querySelector("iframe"), started = performance.now();
frame.onload = () => {
  const page = frame.contentDocument, seen = {};
  const one = (selector) => page.querySelector(selector), text = (selector) => one(selector).innerText;
  const choose = (selector, index) => { one(selector).selectedIndex = index; one(selector).dispatchEvent(new Event("change")); };
  const note = (name, value) => { seen[name] = String(value); };
  try { %s } catch (error) { note("error", error.stack); }
  // An image that got through would have failed, and run its handler, by then.
  setTimeout(() => {
    note("injected", frame.contentWindow.injected ?? page.querySelectorAll("img, .injected").length);
    fetch("/seen", {method: "POST", body: JSON.stringify(seen)});
  }, 100);
};
frame.src = "/report";
</script>`

// browse opens a page in headless Chromium, runs the probe on it, and returns what that noted. It
// fails the test if the page loads anything, or if markup in it has become elements.
func browse(t testing.TB, page, probe string) map[string]string {
	t.Helper()
	if testing.Short() {
		t.Skip("starts a browser")
	}
	chromium, results := testenv.Tool(t, "chromium"), make(chan map[string]string, 1)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		switch r.URL.Path {
		case "/":
			fmt.Fprintf(w, driver, probe)
		case "/report":
			_, _ = io.WriteString(w, page)
		case "/seen":
			var seen map[string]string
			if err := json.UnmarshalRead(r.Body, &seen); err != nil {
				t.Error(err)
			}
			results <- seen
		case "/favicon.ico":
		default:
			t.Errorf("the page asked for %s", r.URL)
		}
	}))
	defer server.Close()

	ctx, stop := context.WithTimeout(t.Context(), 2*time.Minute)
	defer stop()
	var output bytes.Buffer
	browser := exec.CommandContext(ctx, chromium, append(browserFlags(t), server.URL)...)
	browser.Stderr, browser.WaitDelay = &output, 10*time.Second
	browser.Cancel = func() error { return browser.Process.Signal(os.Interrupt) }
	if err := browser.Start(); err != nil {
		t.Fatal(err)
	}
	ended := make(chan error, 1)
	go func() { ended <- browser.Wait() }()
	select {
	case seen := <-results:
		stop()
		t.Logf("the browser ended with: %v", <-ended)
		if seen["error"] != "" || seen["injected"] != "0" {
			t.Fatalf("the probe saw %q", seen)
		}
		return seen
	case err := <-ended:
		t.Fatalf("the browser ended without a result (%v):\n%s", err, &output)
		return nil
	}
}

func browserFlags(t testing.TB) []string {
	// Not t.TempDir, whose removal fails the test if one of the browser's children is still writing.
	profile, err := os.MkdirTemp("", "evidex-chromium")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(profile) })
	flags := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update",
		"--disable-sync", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--user-data-dir=" + profile,
	}
	if os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox") // Chromium does not start as root otherwise.
	}
	return flags
}
