package main

import (
	"bytes"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/evidex-protocol/evidex/interop"
)

func TestVerifyAgreesWithTheBundleVectors(t *testing.T) {
	vectors, err := interop.BundleVectors()
	if err != nil {
		t.Fatal(err)
	}
	for _, v := range vectors {
		t.Run(v.Name, func(t *testing.T) {
			var stdout, stderr bytes.Buffer
			status := execute(t.Context(), []string{"verify", "--json", "--data", t.TempDir(), "--trust", v.TrustedKeys[0], "-"}, bytes.NewReader(v.Bundle), &stdout, &stderr)
			var got map[string]any
			if err := json.Unmarshal(stdout.Bytes(), &got); err != nil {
				t.Fatalf("%v: %s", err, &stderr)
			}
			for name, want := range v.Want {
				if got[name] != want {
					t.Errorf("%s is %v, want %s: %v", name, got[name], want, got["details"])
				}
			}
			want := 0
			switch {
			case v.Want["integrity"] == "failed" || v.Want["figures"] == "wrong":
				want = 1
			case v.Want["provenance"] != "established" || v.Want["figures"] == "unchecked" || v.Name == "bundle/still-open":
				want = 3
			}
			if status != want {
				t.Errorf("exit status %d, want %d", status, want)
			}
		})
	}
}
