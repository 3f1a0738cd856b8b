package receipt

import "cmp"

// A Use names something of which a rule allows only so many executions.
type Use struct {
	// Key is the same for the same thing, however often it is cited or qualified.
	Key string
	// Subject is what the piece of evidence is about, or empty if the thing is a receipt.
	Subject Digest
}

// Uses returns what an execution on this receipt uses: each piece of its evidence that has a subject or,
// if none has, the receipt itself.
func (r *Receipt) Uses() (uses []Use) {
	for _, e := range r.Evidence {
		if e.Subject != "" {
			uses = append(uses, Use{Key: "evidence " + string(e.Subject) + " " + string(cmp.Or(e.Item, e.Digest)), Subject: e.Subject})
		}
	}
	if uses == nil {
		return []Use{{Key: "receipt " + r.Issuer + " " + r.ID}}
	}
	return uses
}
