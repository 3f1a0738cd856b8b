package receipt

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

var (
	uriForm = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9+.-]*:[^\p{Z}\p{Cc}]+$`)
	// time.Parse alone would take a one-digit hour, a decimal comma and an offset of 24 hours.
	timeForm = regexp.MustCompile(`^\d{4}-\d\d-\d\d[Tt]\d\d:\d\d:\d\d(\.\d+)?([Zz]|[+-]([01]\d|2[0-3]):[0-5]\d)$`)
)

// IsURI reports whether s will do as a receipt's id or issuer.
func IsURI(s string) bool { return uriForm.MatchString(s) }

// decodePayload reads as much of a payload as it can and reports every fault, not just the first.
// It also returns the digest of the payload's canonical form.
func decodePayload(payload []byte, found *findings) (*Receipt, Digest) {
	content, err := SumJSON(payload)
	if err != nil {
		found.refuse("STRICT_DECODING", "the payload is not strict JSON: %v", err)
		return nil, ""
	}
	if jsontext.Value(payload).Kind() != '{' {
		found.refuse("NOT_AN_OBJECT", "the payload is not a JSON object")
		return nil, ""
	}
	o := readObject("", payload, found)
	if v := o.take("version", required); v != nil && unquote(v) != version {
		found.refuse("VERSION_UNSUPPORTED", "version is not the string %q", version)
	}
	r := &Receipt{
		ID:      o.uri("receipt_id", required),
		Issuer:  o.uri("issuer", required),
		Profile: o.reference("profile"),
		Claim:   o.reference("claim"),
		Context: o.digest("context_digest", optional),
		Action:  o.digest("action_digest", optional),
		Nonce:   o.text("nonce", optional),
	}
	if from, until := o.time("issued_at", required), o.time("expires_at", required); from != nil && until != nil {
		if r.IssuedAt, r.ExpiresAt = *from, *until; !until.After(*from) {
			found.refuse("VALIDITY_INTERVAL_EMPTY", "expires_at is not later than issued_at")
		}
	}
	if o.members["supersedes"].Kind() == 'n' {
		delete(o.members, "supersedes")
	}
	if r.Supersedes = o.uri("supersedes", optional); r.Supersedes != "" && r.Supersedes == r.ID {
		found.refuse("SELF_SUPERSESSION", "the receipt names itself as its predecessor")
	}
	r.Status, r.Contradictions = o.object("evaluation").evaluation()
	for i, item := range o.array("evidence", o.take("evidence", required)) {
		e := readObject(fmt.Sprintf("evidence[%d]", i), item, found)
		r.Evidence = append(r.Evidence, Evidence{
			Class: e.text("class", required), Digest: e.hash(), FreshUntil: e.time("fresh_until", optional),
			Subject: e.extension("subject"), Item: e.extension("item"),
		})
	}
	if len(o.members) > 0 {
		found.add(Notes, "MEMBERS_NOT_INTERPRETED", "these members carry no meaning: %.64q", slices.Sorted(maps.Keys(o.members)))
	}
	return r, content
}

// object holds the members of a JSON object that are yet to be read. Its members are nil if the
// value was missing or no object, which has been reported, so reading from it reports nothing more.
type object struct {
	prefix  string
	members map[string]jsontext.Value
	found   *findings
}

const (
	required = true
	optional = false
)

func readObject(path string, value jsontext.Value, found *findings) object {
	o := object{found: found}
	if path != "" {
		o.prefix = path + "."
	}
	if value != nil && (value.Kind() != '{' || json.Unmarshal(value, &o.members) != nil) {
		found.refuse("MEMBER_TYPE", "%s is not an object", path)
	}
	return o
}

func (o object) take(name string, need bool) jsontext.Value {
	value, ok := o.members[name]
	if !ok && need && o.members != nil {
		o.found.refuse("MISSING_MEMBER", "%s%s is missing", o.prefix, name)
	}
	delete(o.members, name)
	return value
}

func (o object) object(name string) object {
	return readObject(o.prefix+name, o.take(name, required), o.found)
}

func (o object) array(name string, value jsontext.Value) (items []jsontext.Value) {
	if value != nil && (value.Kind() != '[' || json.Unmarshal(value, &items) != nil) {
		o.found.refuse("MEMBER_TYPE", "%s%s is not an array", o.prefix, name)
	}
	return items
}

// formed returns a string member that has the form wanted, or else the empty string.
func (o object) formed(name string, need bool, ok func(string) bool, code, want string) string {
	value := o.take(name, need)
	if value == nil {
		return ""
	}
	s := unquote(value)
	if !ok(s) {
		o.found.refuse(code, "%s%s is not %s", o.prefix, name, want)
		return ""
	}
	return s
}

func (o object) text(name string, need bool) string {
	return o.formed(name, need, func(s string) bool { return s != "" }, "MEMBER_TYPE", "a non-empty string")
}

func (o object) uri(name string, need bool) string {
	return o.formed(name, need, IsURI, "URI_FORM", "a URI")
}

func (o object) digest(name string, need bool) Digest {
	valid := func(s string) bool { return Digest(s).Valid() }
	return Digest(o.formed(name, need, valid, "DIGEST_FORM", "a SHA-256 in unpadded base64url"))
}

// extension returns a digest that evidex adds to the format. Another issuer may mean something else by
// the name, so any other value is ignored.
func (o object) extension(name string) Digest {
	if digest := Digest(unquote(o.take(name, optional))); digest.Valid() {
		return digest
	}
	return ""
}

func (o object) time(name string, need bool) (at *time.Time) {
	o.formed(name, need, func(s string) bool {
		if t, err := time.Parse(time.RFC3339, strings.ToUpper(s)); err == nil && timeForm.MatchString(s) {
			at = new(t.UTC().Truncate(time.Microsecond))
		}
		return at != nil
	}, "TIME_FORM", "an RFC 3339 time with a T and an offset")
	return at
}

// hash reads the pair of members `hash_alg` and `digest`.
func (o object) hash() Digest {
	o.formed("hash_alg", required, func(s string) bool { return s == hashAlg }, "HASH_ALG_UNSUPPORTED", strconv.Quote(hashAlg))
	return o.digest("digest", required)
}

func (o object) reference(name string) Reference {
	ref := o.object(name)
	return Reference{ID: ref.text("id", required), Digest: ref.hash()}
}

func (o object) evaluation() (status Status, contradictions []Digest) {
	known := func(s string) bool { return slices.Contains([]Status{Pass, Fail, Indeterminate}, Status(s)) }
	status = Status(o.formed("status", required, known, "STATUS_UNKNOWN", "pass, fail or indeterminate"))

	const name = "blocking_contradictions"
	blocking := o.take(name, required)
	count, err := strconv.ParseInt(string(blocking), 10, 64)
	if err != nil || count < 0 {
		items := o.array(name, blocking)
		count = int64(len(items))
		for _, item := range items {
			contradictions = append(contradictions, Digest(unquote(item)))
		}
		if i := slices.IndexFunc(contradictions, func(d Digest) bool { return !d.Valid() }); i >= 0 {
			o.found.refuse("DIGEST_FORM", "%s%s[%d] is not a SHA-256 in unpadded base64url", o.prefix, name, i)
		}
	}

	switch satisfied := o.take("requirements_satisfied", required); {
	case satisfied == nil:
	case satisfied.Kind() != 't' && satisfied.Kind() != 'f':
		o.found.refuse("MEMBER_TYPE", "%srequirements_satisfied is not a boolean", o.prefix)
	case status != "" && (satisfied.Kind() == 't') != (status == Pass):
		o.found.refuse("EVALUATION_INCONSISTENT", "the status is %s, yet requirements_satisfied is %s", status, satisfied)
	case status == Pass && count > 0:
		o.found.refuse("EVALUATION_INCONSISTENT", "the status is pass, yet a contradiction blocks it")
	}
	return status, contradictions
}

// unquote returns the content of a JSON string, and the empty string for any other value.
func unquote(value jsontext.Value) (s string) {
	if json.Unmarshal(value, &s) != nil {
		return ""
	}
	return s
}
