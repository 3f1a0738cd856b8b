// Package policy reads local authorization policies, and decides by them. A policy is data: who may
// do which action on the strength of which receipts. What no rule grants is denied.
package policy

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/evidex-protocol/evidex/internal/promotion/profile"
	"github.com/evidex-protocol/evidex/internal/promotion/receipt"
	"github.com/evidex-protocol/evidex/internal/protocol/observation"
	"github.com/evidex-protocol/evidex/internal/protocol/principal"
)

const (
	// Schema is the value of a policy's `schema` member.
	Schema = "evidex.policy.v1"
	// MaxBytes is the length of the longest policy.
	MaxBytes = 256 << 10
	// self stands for the issuer of the journal that the policy is in force in.
	self            = "self"
	maxRules        = 64
	maxRequirements = 8
)

// Policy is a list of rules, of which the first that is met grants. docs/protocol/promotion.md
// defines its members.
type Policy struct {
	Schema      string   `json:"schema"`
	Description string   `json:"description"`
	Issuers     []Issuer `json:"issuers"`
	Rules       []Rule   `json:"rules"`

	canonical []byte
}

// Issuer gives the keys of an issuer other than the journal itself.
type Issuer struct {
	URI  string        `json:"issuer"`
	Keys []receipt.Key `json:"keys"`
}

// Rule lets some principals do some actions, given a receipt for each requirement.
type Rule struct {
	Name           string           `json:"name"`
	Principals     []string         `json:"principals"`
	Actions        []action         `json:"actions"`
	ActionDigests  []receipt.Digest `json:"action_digests"`
	AnyAction      bool             `json:"any_action"`
	RequireContext bool             `json:"require_context"`
	ValidFor       profile.Duration `json:"valid_for"`
	MaxUses        *uint32          `json:"max_uses"`
	Receipts       []Requirement    `json:"receipts"`
}

// Uses returns how many executions the rule allows on one piece of evidence, or one receipt.
func (r Rule) Uses() int {
	if r.MaxUses == nil {
		return 1
	}
	return int(min(*r.MaxUses, math.MaxInt32))
}

// Requirement asks for a passing receipt under one exact profile, for one exact proposition.
type Requirement struct {
	Profile pinned           `json:"profile"`
	Claim   receipt.Digest   `json:"claim"`
	Classes []string         `json:"evidence_classes"`
	Issuers []string         `json:"issuers"`
	MaxAge  profile.Duration `json:"max_age"`
}

// pinned is a profile's id and digest, which a policy may give by writing the profile out.
type pinned struct {
	receipt.Reference
	written *profile.Profile
}

func (p *pinned) UnmarshalJSON(data []byte) (err error) {
	if !profile.IsOurs(data) {
		if json.Unmarshal(data, &p.Reference, json.RejectUnknownMembers(true)) != nil {
			return errors.New("give the profile's id and digest, or the whole profile with its schema")
		}
		return nil
	}
	if p.written, err = profile.Parse(data); err == nil {
		p.Reference = p.written.Reference()
	}
	return err
}

// fillIn takes what the requirement leaves out from a profile that is written out.
func (need *Requirement) fillIn() {
	if p := need.Profile.written; p != nil {
		if need.Claim = cmp.Or(need.Claim, p.Claim().Digest); need.Classes == nil {
			need.Classes = p.Classes()
		}
	}
}

// action is the digest of an action that a policy writes out: a text, or a JSON object.
type action receipt.Digest

func (a *action) UnmarshalJSON(data []byte) error {
	var text string
	if jsontext.Value(data).Kind() == '{' {
		text = string(data) // Canonical, as the whole document is.
	} else if json.Unmarshal(data, &text) != nil || text == "" {
		return errors.New("write an action as a text or an object")
	}
	*a = action(receipt.Sum([]byte(text)))
	return nil
}

// Parse reads and checks a policy in JSON. Its errors name the member at fault.
func Parse(document []byte) (*Policy, error) {
	p := new(Policy)
	var err error
	if p.canonical, err = profile.Decode(document, Schema, MaxBytes, p); err != nil {
		return nil, err
	}
	known := []string{self}
	for i, issuer := range p.Issuers {
		if !receipt.IsURI(issuer.URI) || slices.Contains(known, issuer.URI) {
			return nil, fmt.Errorf("issuers[%d].issuer: list each issuer once, by the URI in its receipts", i)
		}
		if len(issuer.Keys) == 0 || slices.ContainsFunc(issuer.Keys, func(k receipt.Key) bool { return k.Public == nil }) {
			return nil, fmt.Errorf("issuers[%d].keys: list the issuer's public keys", i)
		}
		known = append(known, issuer.URI)
	}
	if len(p.Rules) > maxRules {
		return nil, fmt.Errorf("rules: a policy has at most %d; use several journals", maxRules)
	}
	for i, rule := range p.Rules {
		if !observation.IsIdentifier(rule.Name) || slices.IndexFunc(p.Rules, func(r Rule) bool { return r.Name == rule.Name }) != i {
			return nil, fmt.Errorf("rules[%d].name: give each rule a name of its own, without spaces", i)
		}
		for k := range rule.Receipts {
			rule.Receipts[k].fillIn()
		}
		if err := rule.check(known); err != nil {
			return nil, fmt.Errorf("rules[%d].%w", i, err)
		}
	}
	return p, nil
}

func (r Rule) check(issuers []string) error {
	switch {
	case len(r.Principals) == 0 || slices.ContainsFunc(r.Principals, func(name string) bool { return principal.Check(name) != nil }):
		return errors.New("principals: list those who may act, each by name")
	case r.AnyAction == (len(r.Actions)+len(r.ActionDigests) > 0):
		return errors.New("actions: either list them, here or under action_digests, or set any_action")
	case slices.ContainsFunc(r.ActionDigests, func(d receipt.Digest) bool { return !d.Valid() }):
		return errors.New("action_digests: write each as a SHA-256 in unpadded base64url")
	case r.ValidFor == 0:
		return errors.New("valid_for: say how long an authorization lasts, such as 15m")
	case r.Uses() == 0:
		return errors.New("max_uses: allow at least 1 execution, or leave it out for exactly 1")
	case len(r.Receipts) == 0 || len(r.Receipts) > maxRequirements:
		return fmt.Errorf("receipts: require from 1 to %d", maxRequirements)
	}
	for i, need := range r.Receipts {
		switch {
		case need.Profile.ID == "" || !need.Profile.Digest.Valid():
			return fmt.Errorf("receipts[%d].profile: give the profile's id, and its digest in unpadded base64url", i)
		case !need.Claim.Valid():
			return fmt.Errorf("receipts[%d].claim: give the proposition's digest in unpadded base64url", i)
		case len(need.Classes) == 0:
			return fmt.Errorf("receipts[%d].evidence_classes: list the classes that the receipt may rest on", i)
		case slices.ContainsFunc(need.Issuers, func(uri string) bool { return !slices.Contains(issuers, uri) }):
			return fmt.Errorf("receipts[%d].issuers: each is %q, or is listed with its keys under the policy's issuers", i, self)
		}
	}
	return nil
}

// Canonical returns the document in RFC 8785 form.
func (p *Policy) Canonical() []byte { return p.canonical }
