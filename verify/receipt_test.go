package verify_test

import (
	"errors"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/evidex-protocol/evidex/client"
	"github.com/evidex-protocol/evidex/verify"
)

func receiptOptions() verify.ReceiptOptions {
	return verify.ReceiptOptions{
		Trust:   must(verify.ReadKeys("testdata/lab-b.pub")),
		Profile: &verify.Document{Data: must(os.ReadFile("testdata/profile.yaml"))},
		Action:  client.Digest("deploy"),
		At:      time.Date(2026, 12, 27, 12, 0, 0, 0, time.UTC),
	}
}

func TestAReceiptQualifiesOnlyIfEveryOptionIsMet(t *testing.T) {
	jws := must(os.ReadFile("testdata/receipt.jws"))
	for code, change := range map[string]func(*verify.ReceiptOptions){
		"EXPIRED":                     func(o *verify.ReceiptOptions) { o.At = o.At.AddDate(0, 0, 1) },
		"VALIDITY_TOO_LONG":           func(o *verify.ReceiptOptions) { o.MaxLifetime = time.Hour },
		"NONCE_MISSING":               func(o *verify.ReceiptOptions) { o.Nonce = "word" },
		"CONTEXT_BINDING_MISSING":     func(o *verify.ReceiptOptions) { o.Context = client.Digest("staging") },
		"CLAIM_DIGEST_MISMATCH":       func(o *verify.ReceiptOptions) { o.Proposition = client.Digest("something else") },
		"PROFILE_NOT_SUPPLIED":        func(o *verify.ReceiptOptions) { o.Profile = nil },
		"EVIDENCE_CLASS_NOT_ACCEPTED": func(o *verify.ReceiptOptions) { o.EvidenceClasses = []string{"hearsay"} },
		"ISSUER_NOT_ACCEPTED":         func(o *verify.ReceiptOptions) { o.Trust = must(verify.ReadKeys("testdata/lab-a.pub")) },
	} {
		options := receiptOptions()
		change(&options)
		r, err := verify.Receipt(jws, options)
		e, ok := errors.AsType[*verify.NotQualifiedError](err)
		if !ok || e.Result != r || r.Qualifies || !slices.ContainsFunc(r.Findings, func(f verify.Finding) bool { return f.Code == code }) {
			t.Errorf("%s: %+v, %v", code, r, err)
		}
	}
}

func TestAReceiptIsReadAsEditorsSaveIt(t *testing.T) {
	jws := string(must(os.ReadFile("testdata/receipt.jws")))
	wide := []byte{0xff, 0xfe}
	for _, b := range []byte(jws) {
		wide = append(wide, b, 0)
	}
	for _, saved := range [][]byte{[]byte("\ufeff" + jws + "\r\n"), wide} {
		if r, err := verify.Receipt(saved, receiptOptions()); err != nil || r.Status != verify.Pass {
			t.Errorf("%.8q: %+v, %v", saved, r, err)
		}
	}
}

func TestWhatIsNoReceiptIsInvalid(t *testing.T) {
	for _, text := range []string{"", "a.b.c", "{}"} {
		if r, err := verify.Receipt([]byte(text), receiptOptions()); err == nil || r.Validity != verify.Invalid || r.Authentic {
			t.Errorf("%q: %+v, %v", text, r, err)
		}
	}
}

func TestFaultyOptionsGiveNoResult(t *testing.T) {
	for name, change := range map[string]func(*verify.ReceiptOptions){
		"an action that is no digest": func(o *verify.ReceiptOptions) { o.Action = "deploy" },
		"a key that is none":          func(o *verify.ReceiptOptions) { o.Trust = []string{"lab-b.pub"} },
		"a JWK of nobody":             func(o *verify.ReceiptOptions) { o.JWKs = &verify.Document{Data: []byte("{}")} },
		"an empty profile":            func(o *verify.ReceiptOptions) { o.Profile = &verify.Document{} },
	} {
		options := receiptOptions()
		change(&options)
		if r, err := verify.Receipt(must(os.ReadFile("testdata/receipt.jws")), options); r != nil || err == nil {
			t.Errorf("%s: %+v, %v", name, r, err)
		}
	}
}
