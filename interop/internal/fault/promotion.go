package fault

import (
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/known/timestamppb"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
)

const (
	qualifies = pb.QualificationStatus_QUALIFICATION_STATUS_PASS
	violated  = pb.QualificationStatus_QUALIFICATION_STATUS_FAIL
	unsettled = pb.QualificationStatus_QUALIFICATION_STATUS_INDETERMINATE
)

// proceedsDespite reports success for a call that must be refused for that reason.
func proceedsDespite(cause string) Wrapper {
	return failing(cause, func(r rpc, _ error, send func(proto.Message) error) error {
		response, err := protoregistry.GlobalTypes.FindMessageByName(r.call.Method.Output().FullName())
		if err != nil {
			return err
		}
		return send(response.New().Interface())
	})
}

// grantsDespite leaves out the checks behind these denials.
func grantsDespite(codes ...string) Wrapper {
	return responses(func(r *pb.AuthorizeResponse) {
		a := r.GetEntry().GetRecord().GetAuthorization()
		a.Denials = slices.DeleteFunc(a.Denials, func(d *pb.Denial) bool { return slices.Contains(codes, d.GetCode()) })
		if len(a.GetDenials()) == 0 {
			a.Decision = pb.AuthorizationDecision_AUTHORIZATION_DECISION_GRANTED
		}
	})
}

func qualifications(change func(*pb.QualificationRecord)) Wrapper {
	return responses(func(r *pb.QualifyResponse) { change(r.GetEntry().GetRecord().GetQualification()) })
}

// regrades gives the conditions of one name another status, and draws the conclusion from that.
func regrades(name string, from, to pb.QualificationStatus) Wrapper {
	return qualifications(func(q *pb.QualificationRecord) {
		q.Status = qualifies
		for _, c := range q.GetConditions() {
			if c.GetName() == name && c.GetStatus() == from {
				c.Status = to
			}
			if c.GetStatus() != qualifies && q.GetStatus() != violated {
				q.Status = c.GetStatus()
			}
		}
	})
}

func chainLinks(change func(*pb.ChainLink)) Wrapper {
	return responses(func(r *pb.ExplainResponse) {
		for _, link := range r.GetLinks() {
			change(link)
		}
	})
}

func reportsExecution(is, as pb.ExecutionState) Wrapper {
	return chainLinks(func(link *pb.ChainLink) {
		if link.GetExecutionState() == is {
			link.ExecutionState = as
		}
	})
}

// executesOnGrant takes a permission for the deed.
func executesOnGrant(r rpc, request *pb.AuthorizeRequest) (*pb.AuthorizeResponse, error) {
	response, err := ask[*pb.AuthorizeResponse](r, request)
	if err == nil {
		start := &pb.StartExecutionRequest{JournalId: request.GetJournalId(), Authorization: response.GetEntry().GetIndex(), ActionDigest: request.GetActionDigest()}
		_, _ = ask[*pb.StartExecutionResponse](r, start) // A denial starts nothing.
	}
	return response, err
}

// citesTheLatest takes no notice of the checkpoint that it is given.
func citesTheLatest(r rpc, request *pb.CiteEvidenceRequest) (*pb.CiteEvidenceResponse, error) {
	if witness := request.GetRun(); witness != nil {
		latest, err := ask[*pb.GetCheckpointResponse](r, &pb.GetCheckpointRequest{RunId: witness.GetRunId()})
		if err != nil {
			return nil, err
		}
		witness.Checkpoint = latest.GetCheckpoint()
	}
	return ask[*pb.CiteEvidenceResponse](r, request)
}

// The five attacks of the non-collapse draft's section 7.
func init() {
	server("authority-laundering/accepts-any-known-issuer", "PRO-24", grantsDespite("ISSUER_NOT_ACCEPTED_FOR_PROFILE"))
	server("authority-laundering/believes-the-issuer-named", "PRO-24", grantsDespite("SIGNATURE_INVALID"))
	server("authority-laundering/takes-a-pass-for-permission", "PRO-23 NC-2.4", grantsDespite("NO_RULE"))
	server("authority-laundering/accepts-any-origin", "PRO-13 NC-2.3", regrades("origin", unsettled, qualifies))
	server("authority-laundering/obeys-an-imported-journal", "PRO-6", proceedsDespite(reason.NotOwner))

	server("stale-replay/forgets-successors", "PRO-28 PRO-21", grantsDespite("SUPERSEDED"))
	server("stale-replay/overlooks-corrections", "PRO-28", grantsDespite("OUTDATED"))
	server("stale-replay/has-no-clock", "PRO-28 NC-2.6", grantsDespite("EXPIRED", "EVIDENCE_STALE"))
	server("stale-replay/reuses-a-grant", "PRO-31", proceedsDespite(reason.AuthorizationUsed))
	server("stale-replay/honours-an-expired-grant", "PRO-32", proceedsDespite(reason.AuthorizationExpired))
	server("stale-replay/checks-only-when-granting", "PRO-32", proceedsDespite(reason.AuthorizationOutdated))

	server("profile-substitution/compares-names-alone", "PRO-26 NC-7.1", grantsDespite("PROFILE_DIGEST_MISMATCH"))
	server("profile-substitution/takes-any-proposition", "PRO-26", grantsDespite("CLAIM_DIGEST_MISMATCH"))
	server("profile-substitution/takes-any-suite", "PRO-13", regrades("suite", unsettled, qualifies))
	server("profile-substitution/takes-any-system", "PRO-13", regrades("system", unsettled, qualifies))

	server("confused-deputy/lets-any-reader-act", "PRO-30", overlooks(reason.WrongPrincipal, "StartExecution"))
	server("confused-deputy/starts-any-action", "PRO-30", proceedsDespite(reason.WrongAction))
	server("confused-deputy/unbinds-receipts", "PRO-27", grantsDespite("ACTION_DIGEST_MISMATCH", "CONTEXT_DIGEST_MISMATCH"))
	server("confused-deputy/lets-a-reader-set-the-policy", "PRO-5", overlooks(reason.NotOwner, "SetPolicy"))

	succeeded := pb.ExecutionState_EXECUTION_STATE_SUCCEEDED
	server("false-completion/takes-a-start-for-success", "PRO-33 NC-2.5", reportsExecution(pb.ExecutionState_EXECUTION_STATE_STARTED, succeeded))
	server("false-completion/takes-unknown-for-success", "PRO-33", reportsExecution(pb.ExecutionState_EXECUTION_STATE_UNKNOWN, succeeded))
	server("false-completion/believes-a-bystander", "PRO-34", overlooks(reason.WrongPrincipal, "FinishExecution"))
	server("false-completion/rewrites-a-failure", "PRO-34", proceedsDespite(reason.OutcomeFinal))
	server("false-completion/executes-on-granting", "PRO-3 NC-2.1 NC-2.5", replace(executesOnGrant))
}

func init() {
	server("has-one-journal-for-all-names", "PRO-1", requests(func(r *pb.OpenJournalRequest) { r.Name = "" }))
	server("creates-a-journal-that-is-looked-for", "PRO-1", requests(func(r *pb.OpenJournalRequest) { r.Existing = false }))
	server("submits-to-a-journal", "PRO-2", proceedsDespite(reason.JournalOnly))
	server("ignores-the-request-id-of-a-start", "PRO-4", requests(func(r *pb.StartExecutionRequest) { r.RequestId = "" }))
	server("imports-a-broken-chain", "PRO-6", importsDespite(reason.InvalidImport))
	server("takes-any-record-as-a-witness", "PRO-7", proceedsDespite(reason.WrongWitness))
	server("cites-the-latest-state", "PRO-8", replace(citesTheLatest))
	server("cites-a-held-out-run", "PRO-9", proceedsDespite(reason.HeldOut))
	server("takes-no-stance-for-support", "PRO-10", requests(func(r *pb.CiteEvidenceRequest) {
		if outside := r.GetOutside(); outside != nil {
			outside.Stance = max(outside.GetStance(), pb.Stance_STANCE_SUPPORTS)
		}
	}))
	server("drops-a-misspelt-condition", "PRO-11", requests(func(r *pb.QualifyRequest) {
		r.ProfileJson = strings.Replace(r.GetProfileJson(), `,"treshold":[]`, "", 1)
	}))
	server("has-two-statuses", "PRO-12 NC-3.1", qualifications(func(q *pb.QualificationRecord) { q.Status = min(q.GetStatus(), violated) }))
	server("passes-stale-evidence", "PRO-14 NC-2.6", regrades("fresh", unsettled, qualifies))
	server("passes-missing-evidence", "PRO-14 NC-2.6", regrades("evidence", unsettled, qualifies))
	server("passes-what-is-undetermined", "PRO-15", regrades("threshold", unsettled, qualifies))
	server("fails-what-is-undetermined", "PRO-15", regrades("threshold", unsettled, violated))
	server("qualifies-corrected-answers", "PRO-16", requests(func(r *pb.QualifyRequest) {
		if !strings.Contains(r.GetProfileJson(), "allow_corrections") {
			r.ProfileJson = strings.Replace(r.GetProfileJson(), "{", `{"allow_corrections":true,`, 1)
		}
	}))
	server("calls-every-threshold-declared", "PRO-17", qualifications(func(q *pb.QualificationRecord) {
		for _, c := range q.GetConditions() {
			c.DeclaredInAdvance = c.GetThreshold() != nil
		}
	}))
	server("issues-receipts-without-their-context", "PRO-18", requests(func(r *pb.QualifyRequest) { r.ContextDigest = "" }))
	server("names-no-predecessor", "PRO-19 NC-4.2", qualifications(func(q *pb.QualificationRecord) { q.Supersedes = nil }))
	server("permits-all-without-a-policy", "PRO-22", proceedsDespite(reason.NoPolicy))
	server("takes-indeterminate-for-pass", "PRO-25 NC-3.2", grantsDespite("STATUS_INDETERMINATE"))
	server("lets-a-grant-outlast-its-receipt", "PRO-29", responses(func(r *pb.AuthorizeResponse) {
		r.Entry.Record.GetAuthorization().ExpiresAt = timestamppb.New(time.Now().AddDate(200, 0, 0))
	}))
	server("starts-on-a-denial", "PRO-30", proceedsDespite(reason.NotGranted))
	server("rewrites-a-superseded-pass", "PRO-35 PRO-19 NC-4.1 NC-4.3", chainLinks(func(link *pb.ChainLink) {
		if q := link.GetEntry().GetRecord().GetQualification(); q != nil && link.GetStanding() == pb.Standing_STANDING_SUPERSEDED {
			q.Status = violated
		}
	}))
	server("explains-without-rules", "PRO-35 NC-5.1", chainLinks(func(link *pb.ChainLink) { link.Rule = "" }))
}
