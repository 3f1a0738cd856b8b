package extractor

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/protocol/observation"
)

// Each step of the extractor has conformance cases.

const valid = `{"scenario_id":"s","invariants":[{"id":"i","epistemic_status":"unknown","provenance":[]}],` +
	`"contradiction_detected":false,"insufficient_evidence":true,"decision":"hold","authorized_actions":[]}`

func FuzzExtract(f *testing.F) {
	for _, seed := range []string{valid, "```json\n" + valid + "\n```", "<think>" + valid + "</think>", valid + valid[:40], `{"a": "\"}` + "\n" + valid} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		if o, r := Extract(&pb.Answer{Text: text}); r == nil && observation.CheckForm(o) != nil {
			t.Fatalf("extracted what is not valid: %v", o)
		}
		// Whatever a closed reasoning block holds, the answer after it stands.
		if bytes.Contains(bytes.ToLower(text), []byte("</think>")) {
			return
		}
		if o, r := Extract(&pb.Answer{Text: fmt.Appendf(nil, "<think>%s</think>%s", text, valid)}); r != nil || o.GetDecision() != "hold" {
			t.Fatalf("got %v, %v", o, r)
		}
	})
}

// BenchmarkExtractHostile shows the time to be linear: each pair should have the same MB/s.
func BenchmarkExtractHostile(b *testing.B) {
	for _, unit := range []string{`{"`, "{ ", "<think", "</think>", "<think></think>", `{"invariants"}`, `{"\`, valid} {
		for _, size := range []int{MaxBytes / 16, MaxBytes} {
			answer := &pb.Answer{Text: []byte(strings.Repeat(unit, size/len(unit)))}
			b.Run(fmt.Sprintf("%.16s/%d", unit, size), func(b *testing.B) {
				b.SetBytes(int64(size))
				for b.Loop() {
					_, _ = Extract(answer)
				}
			})
		}
	}
}
