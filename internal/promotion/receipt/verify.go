package receipt

import (
	"slices"
	"time"
)

// Verifier is everything local that a receipt is checked against. Nothing in a receipt adds to it.
type Verifier struct {
	Now time.Time
	// Issuers and Profiles are those accepted, by URI and by id.
	Issuers  map[string]Issuer
	Profiles map[string]Profile
	// Claim is the proposition in question. Its ID is compared only if it is set.
	Claim Reference
	// Action and Context are compared with a receipt's whenever both have one.
	Action, Context Digest
	// RequireAction and RequireContext refuse a receipt that is not bound to one.
	RequireAction, RequireContext bool
	// Nonce and MaxLifetime are checked if they are set.
	Nonce       string
	MaxLifetime time.Duration
	// AllowUnsigned takes a bare payload as authentic, for exchanges within one domain.
	AllowUnsigned bool
	// StatusOnly says that no pass is wanted, so that the question of qualifying does not arise.
	StatusOnly bool
}

// Issuer is what is accepted from one issuer.
type Issuer struct {
	Keys []Key
	// Profiles are the ids of those that it may issue under.
	Profiles []string
}

// Profile is what a verifier needs to know of a profile.
type Profile struct {
	Digest Digest
	// Empty says that the profile has no required condition, so that nothing can pass under it.
	Empty bool
	// Classes are the classes of evidence that it permits.
	Classes []string
}

// Validity says whether a receipt can be believed here and now. It says nothing of the evidence.
type Validity string

// The validities. Invalid outranks Unverifiable.
const (
	Valid        Validity = "VALID"
	Unverifiable Validity = "UNVERIFIABLE"
	Invalid      Validity = "INVALID"
)

// Result keeps apart whether a receipt is valid, what it says, and whether that counts.
type Result struct {
	// Receipt is what a well-formed receipt says, whoever made it. Otherwise it is nil.
	Receipt *Receipt
	// Authentic reports that it is well formed and that its issuer made it, whatever else is wrong.
	Authentic bool
	Validity  Validity
	// Status is the receipt's, unchanged, if it is Valid. Otherwise it is empty.
	Status Status
	// Findings are in the order of the checks.
	Findings []Finding
	// SupersededBy lists the successors among the receipts verified with it.
	SupersededBy []string

	content    Digest
	statusOnly bool
}

// Qualifies reports whether the receipt is a valid pass that local trust lets count. Asked is false
// if the verifier wanted no pass.
func (r *Result) Qualifies() (qualifies, asked bool) {
	return !r.statusOnly && r.Status == Pass && !findings(r.Findings).any(Disqualifies), !r.statusOnly
}

// Verify checks a compact JWS or a bare payload on its own. To take other receipts into account, use
// VerifyAll or a History.
func (v *Verifier) Verify(data []byte) *Result {
	result := &Result{statusOnly: v.StatusOnly}
	var found findings
	if e, ok := openEnvelope(data, &found); ok {
		if r, content := decodePayload(e.payload, &found); r != nil {
			wellFormed := !found.any(Invalidates)
			authentic := v.authenticate(e, r.Issuer, &found)
			if wellFormed {
				result.Receipt, result.Authentic, result.content = r, authentic, content
				v.checkFreshness(r, &found)
				v.checkBindings(r, &found)
				v.checkTrust(r, &found)
			}
		}
	}
	switch result.Findings = found; {
	case found.any(Invalidates):
		result.Validity = Invalid
	case found.any(Hinders):
		result.Validity = Unverifiable
	default:
		result.Validity, result.Status = Valid, result.Receipt.Status
	}
	return result
}

func (v *Verifier) checkFreshness(r *Receipt, found *findings) {
	switch {
	case v.Now.IsZero():
		found.add(Hinders, "NO_VERIFICATION_TIME", "there is no time to check the receipt at")
	case v.Now.Before(r.IssuedAt):
		found.refuse("NOT_YET_VALID", "the receipt is not valid until %s", r.IssuedAt.Format(time.RFC3339))
	case !v.Now.Before(r.ExpiresAt):
		found.refuse("EXPIRED", "the receipt expired at %s", r.ExpiresAt.Format(time.RFC3339))
	}
	if lifetime := r.ExpiresAt.Sub(r.IssuedAt); v.MaxLifetime > 0 && lifetime > v.MaxLifetime {
		found.refuse("VALIDITY_TOO_LONG", "the receipt lasts %s, and at most %s is accepted", lifetime, v.MaxLifetime)
	}
	switch {
	case r.Nonce == v.Nonce:
	case v.Nonce == "":
		found.add(Notes, "NONCE_NOT_CHECKED", "the receipt has a nonce, and none is expected")
	case r.Nonce == "":
		found.refuse("NONCE_MISSING", "a nonce is expected, and the receipt has none")
	default:
		found.refuse("NONCE_MISMATCH", "the receipt has another nonce than the one expected")
	}
}

func (v *Verifier) checkBindings(r *Receipt, found *findings) {
	if v.Claim.Digest == "" {
		found.add(Hinders, "PROPOSITION_NOT_SUPPLIED", "there is no proposition to compare the receipt's with")
	} else if r.Claim.Digest != v.Claim.Digest {
		found.refuse("CLAIM_DIGEST_MISMATCH", "the receipt is about another proposition")
	}
	if v.Claim.ID != "" && r.Claim.ID != v.Claim.ID {
		found.refuse("CLAIM_ID_MISMATCH", "the receipt is for the claim %.200q, not %.200q", r.Claim.ID, v.Claim.ID)
	}

	switch profile, ok := v.Profiles[r.Profile.ID]; {
	case len(v.Profiles) == 0:
		found.add(Hinders, "PROFILE_NOT_SUPPLIED", "there is no profile to compare the receipt's with")
	case !ok:
		found.refuse("PROFILE_NOT_ACCEPTED", "the profile %.200q is not accepted", r.Profile.ID)
	case profile.Digest != r.Profile.Digest:
		found.refuse("PROFILE_DIGEST_MISMATCH", "the receipt was issued under another text of the profile %.200q", r.Profile.ID)
	case profile.Empty && r.Status == Pass:
		found.refuse("EMPTY_REQUIRED_SET_PASS", "nothing can pass under a profile with no required condition")
	}

	checkBinding("ACTION", "action", r.Action, v.Action, v.RequireAction, found)
	checkBinding("CONTEXT", "context", r.Context, v.Context, v.RequireContext, found)
}

func checkBinding(code, noun string, bound, local Digest, demanded bool, found *findings) {
	switch {
	case bound == "" && demanded:
		found.refuse(code+"_BINDING_MISSING", "the receipt is bound to no %s, and must be", noun)
	case bound == "":
	case local == "" && demanded:
		found.add(Hinders, code+"_NOT_SUPPLIED", "the receipt is bound to one %s, and there is none to compare it with", noun)
	case local == "":
		found.add(Notes, code+"_DIGEST_NOT_CHECKED", "the receipt is bound to one %s, which was not checked", noun)
	case bound != local:
		found.refuse(code+"_DIGEST_MISMATCH", "the receipt is bound to another %s", noun)
	}
}

func (v *Verifier) checkTrust(r *Receipt, found *findings) {
	if issuer, ok := v.Issuers[r.Issuer]; !ok {
		found.add(Disqualifies, "ISSUER_NOT_ACCEPTED", "the issuer %.200q is not accepted", r.Issuer)
	} else if !slices.Contains(issuer.Profiles, r.Profile.ID) {
		found.add(Disqualifies, "ISSUER_NOT_ACCEPTED_FOR_PROFILE", "the issuer %.200q is not accepted for this profile", r.Issuer)
	}
	profile, known := v.Profiles[r.Profile.ID]
	for i, e := range r.Evidence {
		if known && !slices.Contains(profile.Classes, e.Class) {
			found.add(Disqualifies, "EVIDENCE_CLASS_NOT_ACCEPTED", "evidence[%d] is of the class %.200q, which is not accepted for this profile", i, e.Class)
		}
		if e.FreshUntil != nil && !v.Now.Before(*e.FreshUntil) {
			found.add(Disqualifies, "EVIDENCE_STALE", "evidence[%d] has been stale since %s", i, e.FreshUntil.Format(time.RFC3339))
		}
	}
	if r.Status == Pass && len(r.Evidence) == 0 {
		found.add(Disqualifies, "PASS_WITHOUT_EVIDENCE", "the receipt passes on no evidence")
	}
}
