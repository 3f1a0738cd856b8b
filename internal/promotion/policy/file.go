package policy

import (
	"cmp"
	"fmt"

	"github.com/go-json-experiment/json"

	"github.com/evidex-protocol/evidex/internal/base/canonical"
	"github.com/evidex-protocol/evidex/internal/base/jsonfile"
	"github.com/evidex-protocol/evidex/internal/promotion/profile"
)

// FromFile reads a policy as people write it. Where a requirement's profile is the name of a file, open
// reads that, and the policy then pins its id, digest, proposition and evidence classes.
func FromFile(document jsonfile.Document, open func(name string) (*profile.Profile, error)) (*Policy, error) {
	// This refuses a number that the float64s below would change.
	if _, err := canonical.JSON(document.JSON); err != nil {
		return nil, fmt.Errorf("%s: %w", document.Name, err)
	}
	var written any
	if err := cmp.Or(document.Decode(&written), profile.CheckWritten(document)); err != nil {
		return nil, err
	}
	for i, rule := range list(written, "rules") {
		for k, item := range list(rule, "receipts") {
			need, _ := item.(map[string]any)
			if err := pin(need, open); err != nil {
				return nil, profile.Locate(document, fmt.Errorf("rules[%d].receipts[%d].profile: %w", i, k, err))
			}
		}
	}
	pinned, err := json.Marshal(written)
	if err != nil {
		return nil, err
	}
	p, err := Parse(pinned)
	if err != nil {
		return nil, profile.Locate(document, err)
	}
	return p, nil
}

func list(object any, member string) []any {
	members, _ := object.(map[string]any)
	items, _ := members[member].([]any)
	return items
}

func pin(need map[string]any, open func(name string) (*profile.Profile, error)) error {
	name, isFile := need["profile"].(string)
	if !isFile {
		return nil
	}
	p, err := open(name)
	if err != nil {
		return err
	}
	need["profile"] = p.Reference()
	for member, value := range map[string]any{"claim": p.Claim().Digest, "evidence_classes": p.Classes()} {
		if need[member] == nil {
			need[member] = value
		}
	}
	return nil
}
