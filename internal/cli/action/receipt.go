package action

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/spf13/cobra"

	"github.com/evidex-protocol/evidex/internal/base/jsonfile"
	"github.com/evidex-protocol/evidex/internal/cli/command"
	"github.com/evidex-protocol/evidex/internal/cli/connect"
	"github.com/evidex-protocol/evidex/internal/cli/evidence"
	"github.com/evidex-protocol/evidex/internal/promotion/profile"
	"github.com/evidex-protocol/evidex/internal/promotion/receipt"
	"github.com/evidex-protocol/evidex/internal/promotion/rules"
)

// Receipt returns `evidex receipt`.
func Receipt(env *command.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "receipt",
		Short:   "Check Evidence Qualification Receipts",
		Example: "  evidex receipt verify release.jws --profile release.yaml",
	}
	cmd.AddCommand(receiptVerifyCommand(env))
	return cmd
}

type receiptVerifyOptions struct {
	data          connect.Folder
	bindings      bindings
	proposition   binding
	profile       command.Optional[string]
	issuer        string
	trust         []string
	jwk           command.Optional[string]
	evidenceClass []string
	nonce         string
	maxLifetime   time.Duration
	at            string
}

func receiptVerifyCommand(env *command.Env) *cobra.Command {
	var o receiptVerifyOptions
	cmd := &cobra.Command{
		Use:   "verify RECEIPT [OTHER...]",
		Short: "Check anyone's Evidence Qualification Receipt, with no server",
		Long: `Check anyone's Evidence Qualification Receipt, with no server. The others may supersede the first.

Three things are reported apart: whether it is valid, what its status is, and whether it qualifies.
Exit status: 0 it qualifies; 3 it is indeterminate, or cannot be verified; 1 otherwise.

A receipt from evidex needs its profile, and the issuing lab's key from 'evidex key trust' or --trust.
Any journal of that lab is then accepted, unless --issuer names one. A receipt from elsewhere also
needs --issuer, --jwk, --proposition and --evidence-class. No address in a receipt is ever opened.`,
		Example: `  evidex receipt verify release.jws --profile release.yaml --action 'deploy my-model'
  evidex receipt verify theirs.jws --issuer https://qa.example --jwk qa.jwk --profile profile.json \
    --proposition-file claim.json --evidence-class ledger-entry`,
		Args: cobra.MinimumNArgs(1),
		RunE: env.Run(o.run),
	}
	o.data.AddFlag(cmd)
	flags := cmd.Flags()
	flags.Var(&o.profile, "profile", "the `file` of the profile that it must be issued under")
	flags.StringVar(&o.issuer, "issuer", "", "accept only the issuer with this `URI`")
	flags.StringArrayVar(&o.trust, "trust", nil, "also trust this lab's public `key`, or a file of them; may be repeated")
	flags.Var(&o.jwk, "jwk", "a `file` with the JWK, or JWK set, of --issuer")
	flags.StringArrayVar(&o.evidenceClass, "evidence-class", nil, "a `class` of evidence to accept (default: the profile's); may be repeated")
	flags.StringVar(&o.nonce, "nonce", "", "the `word` that it must carry")
	flags.DurationVar(&o.maxLifetime, "max-lifetime", 0, "refuse a receipt that lasts longer than this `duration`")
	flags.StringVar(&o.at, "at", "now", "the `time` to check it at: a date, or an RFC 3339 time")
	o.bindings.addFlags(cmd)
	o.proposition.addFlags(cmd, "proposition")
	return cmd
}

func (o *receiptVerifyOptions) run(_ context.Context, env *command.Env, args []string) error {
	receipts, err := readReceipts(env, args)
	if err != nil {
		return err
	}
	// What a receipt says of itself only picks among what the flags accept.
	said, err := receipt.Parse(receipts[0])
	if err != nil {
		said = new(receipt.Receipt)
	}
	v := &receipt.Verifier{Nonce: o.nonce}
	v.MaxLifetime = o.maxLifetime
	if v.Now, err = parseTime("at", o.at); err != nil {
		return err
	}
	if v.Action, v.Context, err = o.bindings.digests(); err != nil {
		return err
	}
	v.RequireAction, v.RequireContext = v.Action != "", v.Context != ""
	if err := cmp.Or(o.acceptProfile(v, said), o.acceptIssuer(v, said)); err != nil {
		return err
	}
	return printReceipt(env, v.VerifyAll(receipts)[0])
}

// acceptProfile reads one of our profiles, or takes any other document by its digest alone.
func (o *receiptVerifyOptions) acceptProfile(v *receipt.Verifier, said *receipt.Receipt) (err error) {
	if v.Claim.Digest, err = o.proposition.digest(); err != nil || !o.profile.Given {
		return err
	}
	document, err := evidence.ReadDocument(o.profile.Value)
	if err != nil {
		return err
	}
	id, accepted := said.Profile.ID, receipt.Profile{}
	if accepted.Digest, err = receipt.SumJSON(document.JSON); err != nil {
		return fmt.Errorf("%s: %w", document.Name, err)
	}
	accepted.Classes = o.evidenceClass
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

// acceptIssuer lets a trusted lab's key speak only for the journals under that lab's own log name.
func (o *receiptVerifyOptions) acceptIssuer(v *receipt.Verifier, said *receipt.Receipt) error {
	uri, issuer := cmp.Or(o.issuer, said.Issuer), receipt.Issuer{Profiles: []string{said.Profile.ID}}
	trusted, err := evidence.TrustedKeys(&o.data, o.trust...)
	if err != nil {
		return err
	}
	for _, published := range trusted {
		if key, err := receipt.ParseKey(published); err == nil && rules.IsIssuerOf(uri, published) {
			issuer.Keys = append(issuer.Keys, key)
		}
	}
	if o.jwk.Given {
		if o.issuer == "" {
			return errors.New("--jwk needs --issuer, to say whose key it is")
		}
		keys, err := readJWKs(o.jwk.Value)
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

func readJWKs(path string) ([]receipt.Key, error) {
	document, err := evidence.ReadDocument(path)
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

func printReceipt(env *command.Env, result *receipt.Result) error {
	qualifies, _ := result.Qualifies()
	fields := map[string]any{"validity": result.Validity, "status": nil, "qualifies": qualifies, "findings": result.Findings}
	lines := []string{
		"validity   " + string(result.Validity),
		"status     " + cmp.Or(strings.ToUpper(string(result.Status)), "not established"),
		"qualifies  " + map[bool]string{true: "yes, which permits nothing by itself", false: "no"}[qualifies],
	}
	if result.Status != "" {
		fields["status"] = result.Status
	}
	if r := result.Receipt; result.Authentic {
		fields["receipt_id"], fields["issuer"], fields["expires_at"] = r.ID, r.Issuer, r.ExpiresAt
		lines = append(lines, "receipt    "+command.Printable(r.ID), "issuer     "+command.Printable(r.Issuer))
	}
	for _, f := range result.Findings {
		lines = append(lines, fmt.Sprintf("%s: %s: %s", f.Effect, f.Code, command.Printable(f.Message)))
	}
	switch err := env.Print(fields, "%s", strings.Join(lines, "\n")); {
	case err != nil || qualifies:
		return err
	case result.Validity == receipt.Unverifiable || result.Status == receipt.Indeterminate:
		return command.ErrIncomplete
	}
	return command.ErrFailed
}

func readReceipts(env *command.Env, paths []string) (receipts [][]byte, err error) {
	receipts = make([][]byte, len(paths))
	for i, path := range paths {
		if receipts[i], err = readReceipt(env, path); err != nil {
			return nil, err
		}
	}
	return receipts, nil
}

// readReceipt reads a file, or standard input for "-", without what an editor adds around its text.
func readReceipt(env *command.Env, path string) ([]byte, error) {
	source := env.In
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		source = file
	}
	data, err := io.ReadAll(io.LimitReader(jsonfile.Text(source), 2*receipt.MaxBytes))
	switch trimmed := bytes.TrimSpace(data); {
	case err != nil:
		return nil, fmt.Errorf("%s: %w", path, err)
	case len(data) == 2*receipt.MaxBytes || len(trimmed) > receipt.MaxBytes:
		return nil, fmt.Errorf("%s is no receipt, since it has more than %d bytes", path, receipt.MaxBytes)
	case len(trimmed) == 0:
		return nil, fmt.Errorf("%s is empty; 'evidex gate -o' writes a receipt", path)
	default:
		return trimmed, nil
	}
}
