package receipt

import (
	"bytes"
	"crypto"
	"crypto/ed25519"
	"encoding/base64"
	"net"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-jose/go-jose/v4"
	"github.com/go-json-experiment/json"
	"github.com/google/go-cmp/cmp"
	"golang.org/x/mod/sumdb/note"
)

var (
	now                      = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
	ourKey, theirKey, badKey = testKey(1), testKey(2), testKey(3)
)

func testKey(seed byte) ed25519.PrivateKey {
	return ed25519.NewKeyFromSeed(bytes.Repeat([]byte{seed}, ed25519.SeedSize))
}

func public(key ed25519.PrivateKey) Key { return NewKey(key.Public().(ed25519.PublicKey)) }

func must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func codes(r *Result) (all []string) {
	for _, f := range r.Findings {
		all = append(all, f.Code)
	}
	return all
}

func passing() *Receipt {
	return &Receipt{
		ID: "urn:test:1", Issuer: "urn:test:us", IssuedAt: now.Add(-time.Hour), ExpiresAt: now.Add(time.Hour),
		Profile: Reference{"release", Sum([]byte("profile"))}, Claim: Reference{"claim", Sum([]byte("claim"))},
		Action: Sum([]byte("deploy")), Status: Pass, Nonce: "n",
		Evidence: []Evidence{{Class: "audit", Digest: Sum([]byte("audit")), FreshUntil: new(now.Add(time.Minute))}},
	}
}

func verifier() *Verifier {
	r := passing()
	return &Verifier{
		Now: now, Claim: r.Claim, Action: r.Action, Nonce: r.Nonce,
		Profiles: map[string]Profile{"release": {Digest: r.Profile.Digest, Classes: []string{"audit"}}},
		Issuers: map[string]Issuer{
			"urn:test:us":   {Keys: []Key{public(ourKey)}, Profiles: []string{"release"}},
			"urn:test:them": {Keys: []Key{public(theirKey)}, Profiles: []string{"release"}},
		},
	}
}

// signRaw signs any header and payload with our key. KID in the header stands for its id.
func signRaw(header, payload string) []byte {
	encode := base64.RawURLEncoding.EncodeToString
	signed := encode([]byte(strings.ReplaceAll(header, "KID", public(ourKey).ID))) + "." + encode([]byte(payload))
	return []byte(signed + "." + encode(ed25519.Sign(ourKey, []byte(signed))))
}

const plainHeader = `{"alg":"EdDSA","kid":"KID"}`

func passingPayload(t testing.TB) string {
	return string(must(json.Marshal(passing().members(), json.Deterministic(true)))(t))
}

func TestSignedReceiptVerifiesUnchanged(t *testing.T) {
	compact := must(passing().Sign(ourKey))(t)
	result := verifier().Verify([]byte(compact))
	if qualifies, _ := result.Qualifies(); !qualifies || len(result.Findings) > 0 {
		t.Errorf("qualifies = %v, with findings %v", qualifies, result.Findings)
	}
	if diff := cmp.Diff(passing(), result.Receipt); diff != "" {
		t.Error(diff)
	}
	if want := signRaw(plainHeader, passingPayload(t)); compact != string(want) {
		t.Errorf("the header is not just alg and kid:\n got %s\nwant %s", compact, want)
	}
}

func TestSignRefusesAPassThatIsContradicted(t *testing.T) {
	r := passing()
	r.Contradictions = []Digest{Sum(nil)}
	if _, err := r.Sign(ourKey); err == nil {
		t.Error("it was signed")
	}
}

func TestPayloadForm(t *testing.T) {
	payload := passingPayload(t)
	for _, test := range []struct{ old, with, want string }{
		{payload, `null`, "NOT_AN_OBJECT"},
		{payload, `[]`, "NOT_AN_OBJECT"},
		{payload, ``, "STRICT_DECODING"},
		{payload, payload + payload, "STRICT_DECODING"},
		{`"n"`, `"n","x":9007199254740992`, "STRICT_DECODING"},
		{`"n"`, `"n","x":1e999`, "STRICT_DECODING"},
		{`"n"`, `"n","x":-9007199254740991`, "MEMBERS_NOT_INTERPRETED"},
		{`"n"`, `"n","supersedes":null`, ""},
		{`"n"`, `null`, "MEMBER_TYPE"},
		{`"issuer"`, `"Issuer"`, "MISSING_MEMBER"},
		{`urn:test:1`, `urn:test: 1`, "URI_FORM"},
		{`urn:test:1`, `urn:test:1\n`, "URI_FORM"},
		{`"evidence":[`, `"evidence":null,"x":[`, "MEMBER_TYPE"},
		{`"evidence":[`, `"evidence":[null,`, "MEMBER_TYPE"},
		{`ions":[]`, `ions":0`, ""},
		{`ions":[]`, `ions":0.0`, "MEMBER_TYPE"},
		{`ions":[]`, `ions":-1`, "MEMBER_TYPE"},
		{`ions":[]`, `ions":null`, "MEMBER_TYPE"},
		{`ions":[]`, `ions":["x"]`, "DIGEST_FORM"},
		{`:true`, `:"true"`, "MEMBER_TYPE"},
		{`T11:00:00Z`, `t11:00:00.123456789z`, ""},
		{`T11:00:00Z`, `T10:59:60Z`, "TIME_FORM"},
		{`T11:00:00Z`, `T11:00:00,5Z`, "TIME_FORM"},
		{`T11:00:00Z`, `T11:00:00+24:00`, "TIME_FORM"},
		{`2026-03-01T12:01:00Z`, `0001-01-01T00:00:00Z`, "EVIDENCE_STALE"},
		{`2026-03-01T12:01:00Z`, `2026-03-01T12:00:00Z`, "EVIDENCE_STALE"},
		{string(passing().Action), strings.Repeat("A", 42) + "B", "DIGEST_FORM"},
		{string(passing().Action), string(passing().Action) + `\n`, "DIGEST_FORM"},
		{`"n"`, `"` + strings.Repeat("n", MaxBytes) + `"`, "INPUT_FORM"},
	} {
		got := codes(verifier().Verify(signRaw(plainHeader, strings.Replace(payload, test.old, test.with, 1))))
		if first := append(got, "")[0]; first != test.want || !strings.Contains(payload, test.old) {
			t.Errorf("with %.60s: findings %v, want %q first", test.with, got, test.want)
		}
	}
}

func TestHeaderForm(t *testing.T) {
	for header, want := range map[string][]string{
		`{"alg":"EdDSA","kid":"KID","typ":"JWT"}`: nil,
		`{"alg":"Ed25519","kid":"KID"}`:           {"JWS_HEADER"},
		`{"alg":"EdDSA","kid":"KID","b64":true}`:  {"JWS_HEADER"},
		`{"alg":"EdDSA"}`:                         {"JWS_HEADER"},
		`{}`:                                      {"JWS_HEADER"},
		`null`:                                    {"JWS_FORM"},
	} {
		if got := codes(verifier().Verify(signRaw(header, passingPayload(t)))); !slices.Equal(got, want) {
			t.Errorf("%s: findings %v, want %v", header, got, want)
		}
	}
}

func TestWhatTheVerifierLacksMakesAReceiptUnverifiable(t *testing.T) {
	for want, remove := range map[string]func(*Verifier){
		"NO_VERIFICATION_TIME": func(v *Verifier) { v.Now = time.Time{} },
		"TRUST_CONFIGURATION":  func(v *Verifier) { v.Issuers = nil },
		"PROFILE_NOT_SUPPLIED": func(v *Verifier) { v.Profiles = nil },
		"ACTION_NOT_SUPPLIED":  func(v *Verifier) { v.Action, v.RequireAction = "", true },
	} {
		v := verifier()
		remove(v)
		got := v.Verify([]byte(must(passing().Sign(ourKey))(t)))
		if got.Validity != Unverifiable || got.Status != "" || !slices.Contains(codes(got), want) {
			t.Errorf("%s, status %q, findings %v; want unverifiable with %s", got.Validity, got.Status, codes(got), want)
		}
	}
}

func TestWhatRetiresAPass(t *testing.T) {
	for _, test := range []struct {
		name    string
		key     ed25519.PrivateKey
		change  func(*Receipt)
		retired bool
	}{
		{"a successor", ourKey, func(*Receipt) {}, true},
		{"an expired successor", ourKey, func(r *Receipt) { r.ExpiresAt = now }, true},
		{"a successor with another nonce", ourKey, func(r *Receipt) { r.Nonce = "m" }, true},
		{"a second content for its id", ourKey, func(r *Receipt) { r.ID, r.Supersedes = r.Supersedes, "" }, true},
		{"another trusted issuer", theirKey, func(r *Receipt) { r.Issuer = "urn:test:them" }, false},
		{"another issuer's use of its id", theirKey, func(r *Receipt) { r.Issuer, r.ID, r.Supersedes = "urn:test:them", r.Supersedes, "" }, false},
		{"a receipt for another claim", ourKey, func(r *Receipt) { r.Claim.Digest = Sum(nil) }, false},
		{"a forged successor", badKey, func(*Receipt) {}, false},
		{"a forgery with its id", badKey, func(r *Receipt) { r.ID, r.Supersedes = r.Supersedes, "" }, false},
	} {
		second := passing()
		second.ID, second.Supersedes, second.Status = "urn:test:2", second.ID, Fail
		test.change(second)
		first := verifier().VerifyAll([][]byte{[]byte(must(passing().Sign(ourKey))(t)), []byte(must(second.Sign(test.key))(t))})[0]
		if qualifies, _ := first.Qualifies(); qualifies == test.retired || first.Validity != Valid || first.Status != Pass {
			t.Errorf("%s: the pass is %s and %s, with findings %v; want retired = %v", test.name, first.Validity, first.Status, codes(first), test.retired)
		}
	}
}

func TestNoAddressIsOpened(t *testing.T) {
	listener := must(net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)}))(t)
	defer listener.Close()
	url := "http://" + listener.Addr().String() + "/"
	r := passing()
	r.ID, r.Issuer, r.Supersedes, r.Profile.ID, r.Claim.ID = url+"id", url, url+"old", url, url
	members := r.members()
	members["evidence_url"] = url
	header := `{"alg":"EdDSA","kid":"` + url + `","jku":"` + url + `","x5u":"` + url + `"}`
	result := verifier().VerifyAll([][]byte{signRaw(header, string(must(json.Marshal(members))(t)))})[0]
	if result.Authentic || !slices.Contains(codes(result), "HEADER_NOT_USED") {
		t.Errorf("authentic = %v, with findings %v", result.Authentic, codes(result))
	}
	// A connection made by now waits in the listener's queue.
	if err := listener.SetDeadline(time.Now().Add(50 * time.Millisecond)); err != nil {
		t.Fatal(err)
	}
	if _, err := listener.Accept(); !os.IsTimeout(err) {
		t.Errorf("the verifier connected to an address in the receipt (error %v)", err)
	}
}

func TestKeyForms(t *testing.T) {
	want := public(ourKey)
	jwk := jose.JSONWebKey{Key: want.Public}
	if thumbprint := must(jwk.Thumbprint(crypto.SHA256))(t); want.ID != base64.RawURLEncoding.EncodeToString(thumbprint) {
		t.Errorf("the kid %s is not the key's thumbprint", want.ID)
	}
	for _, form := range []string{`"` + must(note.NewEd25519VerifierKey("lab", want.Public))(t) + `"`, string(must(jwk.MarshalJSON())(t))} {
		var got Key
		if err := json.Unmarshal([]byte(form), &got); err != nil || !cmp.Equal(want, got) {
			t.Errorf("%s gives %v, %v", form, got, err)
		}
	}
	private := must(jose.JSONWebKey{Key: ourKey}.MarshalJSON())(t)
	for _, form := range []string{string(private), `"lab"`, `{"kty":"OKP","crv":"Ed25519","x":"AAAA"}`, `7`} {
		if err := json.Unmarshal([]byte(form), new(Key)); err == nil {
			t.Errorf("%s was taken as a key", form)
		}
	}
}

func FuzzVerify(f *testing.F) {
	f.Add([]byte(plainHeader), []byte(passingPayload(f)))
	f.Add([]byte(`{"crit":[]}`), []byte(`{"evidence":[{}],"evaluation":{"blocking_contradictions":1}}`))
	f.Add([]byte(`..`), []byte(`null`))
	f.Fuzz(func(t *testing.T, header, payload []byte) {
		results := verifier().VerifyAll([][]byte{signRaw(string(header), string(payload)), header, payload})
		if results[2].Authentic && bytes.ContainsRune(payload, '{') {
			t.Fatal("an unsigned payload is authentic")
		}
		for _, result := range results {
			if qualifies, _ := result.Qualifies(); qualifies && (!result.Authentic || result.Receipt.Status != Pass) {
				t.Fatalf("%+v qualifies", result)
			}
		}
	})
}
