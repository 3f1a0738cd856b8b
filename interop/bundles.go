package interop

import "github.com/evidex-protocol/evidex/interop/internal/bundles"

// BundleVector is a bundle and what a verifier must find in it.
type BundleVector struct {
	Name     string   `json:"name"`
	Requires []string `json:"requires"`
	Bundle   []byte   `json:"bundle"`
	// TrustedKeys are the public keys that the verifier is to trust.
	TrustedKeys []string `json:"trusted_keys"`
	// Want has `integrity`, `provenance` and `figures`, as `evidex verify --json` gives them.
	Want map[string]string `json:"want"`
}

// BundleVectors returns the vectors for a verifier of bundles. They are the same bytes every time.
func BundleVectors() ([]BundleVector, error) {
	built, err := bundles.Vectors()
	vectors := make([]BundleVector, len(built))
	for i, v := range built {
		vectors[i] = BundleVector(v)
	}
	return vectors, err
}
