package verify

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/evidex-protocol/evidex/internal/base/jsonfile"
	"github.com/evidex-protocol/evidex/internal/promotion/profile"
	"github.com/evidex-protocol/evidex/internal/promotion/receipt"
	"github.com/evidex-protocol/evidex/internal/promotion/rules"
)

// A Document is the content of a JSON or YAML file. Errors cite its name.
type Document struct {
	Name string
	Data []byte
}

// ReceiptOptions are all that a receipt is held against: nothing in the receipt adds to them, and no
// address in it is opened. One from evidex needs Trust and Profile. One from elsewhere needs Profile,
// Issuer, JWKs, Proposition and EvidenceClasses.
type ReceiptOptions struct {
	// Trust has the public keys of the labs that are believed, each as 'evidex key show' prints it. A
	// key speaks only for the journals under its own log's name.
	Trust []string
	// Issuer, if set, is the URI of the only issuer that is accepted.
	Issuer string
	// JWKs is a JWK, or a JWK set, of Issuer.
	JWKs *Document

	// Profile is the one that the receipt must be issued under.
	Profile *Document
	// EvidenceClasses are those accepted. The default is the profile's, if it is an evidex profile.
	EvidenceClasses []string
	// Proposition is the digest of what the receipt must be about. The default is the profile's, likewise.
	Proposition string

	// Action and Context, if set, are digests to which the receipt must be bound. The functions Digest
	// and DigestJSON of package client make them.
	Action, Context string
	// Nonce, if set, is the word that it must carry.
	Nonce string
	// MaxLifetime, if set, refuses a receipt that lasts longer.
	MaxLifetime time.Duration
	// At is the time to check it at. The default is now.
	At time.Time

	// Others are receipts that may supersede it. Only an authentic one can.
	Others [][]byte
}

// Validity says whether a receipt can be believed here and now. It says nothing of the evidence.
type Validity string

// The validities.
const (
	Valid Validity = "VALID"
	// Unverifiable means that the options lack something, such as the issuer's key.
	Unverifiable Validity = "UNVERIFIABLE"
	Invalid      Validity = "INVALID"
)

// Status is what a receipt says of the evidence.
type Status string

// The statuses.
const (
	Pass          Status = "pass"
	Fail          Status = "fail"
	Indeterminate Status = "indeterminate"
)

// A ReceiptResult keeps apart whether a receipt is valid, what it says, and whether that counts.
type ReceiptResult struct {
	Validity Validity
	// Status is empty unless the receipt is Valid.
	Status Status
	// Qualifies is set for a valid pass that the options let count. That permits nothing by itself.
	Qualifies bool
	// Findings are in the order of the checks.
	Findings []Finding

	// Authentic reports that the receipt is well formed and its issuer made it, whatever else is wrong.
	// ID, Issuer and ExpiresAt are set only then.
	Authentic  bool
	ID, Issuer string
	ExpiresAt  time.Time
}

// A Finding is one thing that there is to say about a receipt.
type Finding struct {
	// Code is stable, such as EXPIRED.
	Code string `json:"code"`
	// Effect is "invalid", "unverifiable", "disqualifying" or "note".
	Effect  string `json:"effect"`
	Message string `json:"message"`
}

// Receipt checks an Evidence Qualification Receipt: a compact JWS, or the content of a file with one.
//
// The result is nil if the options are at fault. Otherwise the error is nil exactly when the receipt
// qualifies, and a [*NotQualifiedError] when it does not.
func Receipt(jws []byte, options ReceiptOptions) (*ReceiptResult, error) {
	var receipts [][]byte
	for _, given := range append([][]byte{jws}, options.Others...) {
		text, err := io.ReadAll(jsonfile.Text(bytes.NewReader(given)))
		if err != nil {
			return nil, err
		}
		receipts = append(receipts, bytes.TrimSpace(text))
	}
	// What a receipt says of itself only picks among what the options accept.
	said, err := receipt.Parse(receipts[0])
	if err != nil {
		said = new(receipt.Receipt)
	}
	v, err := options.verifier(said)
	if err != nil {
		return nil, err
	}
	r := describe(v.VerifyAll(receipts)[0])
	if !r.Qualifies {
		return r, &NotQualifiedError{r}
	}
	return r, nil
}

func describe(result *receipt.Result) *ReceiptResult {
	r := &ReceiptResult{Validity: Validity(result.Validity), Status: Status(result.Status), Authentic: result.Authentic}
	r.Qualifies, _ = result.Qualifies()
	for _, f := range result.Findings {
		r.Findings = append(r.Findings, Finding{f.Code, string(f.Effect), f.Message})
	}
	if result.Authentic {
		r.ID, r.Issuer, r.ExpiresAt = result.Receipt.ID, result.Receipt.Issuer, result.Receipt.ExpiresAt
	}
	return r
}

func (o ReceiptOptions) verifier(said *receipt.Receipt) (*receipt.Verifier, error) {
	for _, digest := range []string{o.Action, o.Context, o.Proposition} {
		if digest != "" && !receipt.Digest(digest).Valid() {
			return nil, fmt.Errorf("%.80q is no digest; name an action, a context or a proposition with client.Digest or client.DigestJSON", digest)
		}
	}
	v := &receipt.Verifier{
		Now: o.At, Nonce: o.Nonce, MaxLifetime: o.MaxLifetime, Claim: receipt.Reference{Digest: receipt.Digest(o.Proposition)},
		Action: receipt.Digest(o.Action), RequireAction: o.Action != "",
		Context: receipt.Digest(o.Context), RequireContext: o.Context != "",
	}
	if o.At.IsZero() {
		v.Now = time.Now()
	}
	return v, cmp.Or(o.acceptProfile(v, said), o.acceptIssuer(v, said))
}

// acceptProfile reads an evidex profile, or takes any other document by its digest alone.
func (o ReceiptOptions) acceptProfile(v *receipt.Verifier, said *receipt.Receipt) error {
	if o.Profile == nil {
		return nil
	}
	document, err := o.Profile.read("profile")
	if err != nil {
		return err
	}
	id, accepted := said.Profile.ID, receipt.Profile{Classes: o.EvidenceClasses}
	if accepted.Digest, err = receipt.SumJSON(document.JSON); err != nil {
		return fmt.Errorf("%s: %w", document.Name, err)
	}
	if profile.IsOurs(document.JSON) {
		p, err := profile.Parse(document.JSON)
		if err != nil {
			return profile.Locate(document, err)
		}
		id, v.Claim = p.ID, cmp.Or(v.Claim, p.Claim())
		if len(accepted.Classes) == 0 {
			accepted.Classes = p.Classes()
		}
	}
	v.Profiles = map[string]receipt.Profile{id: accepted}
	return nil
}

func (o ReceiptOptions) acceptIssuer(v *receipt.Verifier, said *receipt.Receipt) error {
	trusted, err := checkKeys(o.Trust)
	if err != nil {
		return err
	}
	uri, issuer := cmp.Or(o.Issuer, said.Issuer), receipt.Issuer{Profiles: []string{said.Profile.ID}}
	for _, published := range trusted {
		if key, err := receipt.ParseKey(published); err == nil && rules.IsIssuerOf(uri, published) {
			issuer.Keys = append(issuer.Keys, key)
		}
	}
	if o.JWKs != nil {
		if o.Issuer == "" {
			return errors.New("a JWK needs an issuer, to say whose key it is")
		}
		keys, err := readJWKs(o.JWKs)
		if err != nil {
			return err
		}
		issuer.Keys = append(issuer.Keys, keys...)
	}
	if len(issuer.Keys) > 0 {
		v.Issuers = map[string]receipt.Issuer{uri: issuer}
	}
	return nil
}

func readJWKs(file *Document) ([]receipt.Key, error) {
	document, err := file.read("JWKs")
	if err != nil {
		return nil, err
	}
	var set struct {
		Keys []receipt.Key `json:"keys"`
	}
	if err := document.Decode(&set, json.RejectUnknownMembers(false)); err != nil || len(set.Keys) > 0 {
		return set.Keys, err
	}
	var key receipt.Key
	if err := document.Decode(&key); err != nil {
		return nil, err
	}
	return []receipt.Key{key}, nil
}

func (d *Document) read(defaultName string) (jsonfile.Document, error) {
	return jsonfile.Read(cmp.Or(d.Name, defaultName), bytes.NewReader(d.Data))
}
