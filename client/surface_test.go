package client_test

import (
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/evidex-protocol/evidex/client"
	evidexv1 "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/promotion/receipt"
)

func TestImportingTheClientBringsNoScorerDatabaseOrReceiptCode(t *testing.T) {
	const module = "github.com/evidex-protocol/evidex/"
	allowed := []string{
		module + "client", module + "gen/", module + "internal/base/", module + "internal/protocol/", module + "internal/transfer/bundle",
		"google.golang.org/", "golang.org/x/", "github.com/go-json-experiment/json", "github.com/klauspost/compress",
		"github.com/transparency-dev/merkle", "github.com/cespare/xxhash",
	}
	listed := must(exec.Command("go", "list", "-deps", "-f", "{{if not .Standard}}{{.ImportPath}}{{end}}", ".").Output())
	imports := strings.Fields(string(listed))
	if !slices.Contains(imports, "google.golang.org/grpc") {
		t.Fatalf("go list gave %q", listed)
	}
	for _, path := range imports {
		if !slices.ContainsFunc(allowed, func(prefix string) bool { return strings.HasPrefix(path, prefix) }) {
			t.Errorf("the client imports %s; put what needs it in the package verify", path)
		}
	}
}

func TestEveryReasonCodeHasAConstant(t *testing.T) {
	public := strings.Join(strings.Fields(string(must(os.ReadFile("reasons.go")))), " ")
	codes := regexp.MustCompile(`(\w+) += "[A-Z_]+"`).FindAllStringSubmatch(string(must(os.ReadFile("../internal/protocol/reason/reason.go"))), -1)
	if len(codes) < 60 {
		t.Fatalf("found only %d codes", len(codes))
	}
	for _, code := range codes {
		if line := "Reason" + code[1] + " = reason." + code[1] + " "; !strings.Contains(public, line) {
			t.Errorf("add to reasons.go: %s", line)
		}
	}
}

func TestDigestsAreThoseOfReceipts(t *testing.T) {
	if got := client.Digest("abc"); got != "ungWv48Bz-pBQUDeXa4iI7ADYaOWF3qctBD_YfIAFa0" || got != string(receipt.Sum([]byte("abc"))) {
		t.Errorf("the digest of abc is %s", got)
	}
	if got := must(client.DigestJSON([]byte(`{ "tool": "pay", "amount": 20.0 }`))); got != client.Digest(`{"amount":20,"tool":"pay"}`) {
		t.Errorf("spelling changed the digest to %s", got)
	}
	for _, ambiguous := range []string{``, `{"to": "a", "to": "b"}`, `{"account": 9007199254740993}`, `{} {}`} {
		if got, err := client.DigestJSON([]byte(ambiguous)); err == nil {
			t.Errorf("%q has the digest %s", ambiguous, got)
		}
	}
}

func TestContentKeysMakeASecondPassAddNothing(t *testing.T) {
	c, stop := connect(client.Options{})
	defer stop()
	runID := must(c.OpenRun(t.Context(), &evidexv1.OpenRunRequest{})).GetDeclaration().GetRunId()
	typed := func() *evidexv1.Submission {
		return client.Observed(must(client.UnmarshalObservation([]byte(plainJSON))))
	}
	spelled := func() *evidexv1.Submission {
		return &evidexv1.Submission{Content: &evidexv1.Submission_ObservationJson{ObservationJson: []byte(" " + plainJSON)}}
	}
	for pass, next := range []func() *evidexv1.Submission{typed, spelled} {
		var keys client.ContentKeys
		first, second := keys.Assign(next()), keys.Assign(next())
		if first.GetKey() != "7d3d0d1a44f851d8d6566853-1" { // as release 0.1.0 stored it
			t.Errorf("the key is %s", first.GetKey())
		}
		for i, result := range must(c.Submit(t.Context(), runID, first, second)) {
			if result.GetIndex() != uint64(i+1) || result.GetDuplicate() != (pass == 1) {
				t.Errorf("pass %d, copy %d: %v", pass, i, result)
			}
		}
	}
}
