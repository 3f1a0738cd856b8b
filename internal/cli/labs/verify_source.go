package labs

import (
	"cmp"
	"errors"
	"fmt"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/cli/command"
	"github.com/evidex-protocol/evidex/internal/cli/evidence"
	"github.com/evidex-protocol/evidex/internal/collect/convert"
	"github.com/evidex-protocol/evidex/verify"
)

// gradedFindings say what a graded run's samples make of its claims, and whether it is its source's. A claim
// that differs does not fail the bundle, which reports it truly.
func (o *verifyOptions) gradedFindings(env *command.Env, path string, v *verify.BundleResult) ([]finding, error) {
	var findings []finding
	if claims := v.Report.GetGraded().GetClaims(); len(claims) > 0 {
		findings = append(findings, claimsOf(claims))
	}
	if len(o.source) > 0 {
		source, err := o.sourceOf(env, path, v)
		return append(findings, source), err
	}
	if v.Declaration.GetGradedPlan() != nil {
		findings = append(findings, finding{name: "source", state: "unchecked", detail: "the plan is its owner's word; " +
			"only --source LOG, or a dataset digest that you already hold, can show that no sample was left out of it"})
	}
	return findings, nil
}

func claimsOf(claims []*pb.ClaimCheck) finding {
	times := map[pb.ClaimStatus]int{}
	for _, c := range claims {
		times[c.GetStatus()]++
	}
	matches, differs := times[pb.ClaimStatus_CLAIM_STATUS_MATCHES], times[pb.ClaimStatus_CLAIM_STATUS_DIFFERS]
	f := finding{name: "claims", state: "matches", detail: fmt.Sprintf("of %d stated, the samples bear out %d and contradict %d", len(claims), matches, differs)}
	if differs > 0 {
		f.state = "differs"
	} else if matches == 0 {
		f.state = "unchecked"
	}
	return f
}

// sourceOf holds a bundle against each run in the files that --source names, until one matches.
func (o *verifyOptions) sourceOf(env *command.Env, path string, v *verify.BundleResult) (finding, error) {
	if !evidence.IsBundle(path) {
		return finding{}, errors.New("with --source the bundle is read twice, so it cannot come from a pipe; save it to a file")
	}
	runs, release, err := o.logs.Read(env, o.source, nil)
	if err != nil {
		return finding{}, err
	}
	defer release()
	// ofSamples is of a run that declares what the bundle does, so it is the more telling.
	var ofDeclaration, ofSamples error
	for _, run := range runs {
		if err := run.MatchDeclaration(v.Declaration); err != nil {
			if ofDeclaration == nil || run.Request.GetSystem().GetModel() == v.Declaration.GetSystem().GetModel() {
				ofDeclaration = err
			}
			continue
		}
		ofSamples = run.MatchSubmissions(evidence.BundleSubmissions(path), v.Redacted > 0)
		if ofSamples == nil {
			return finding{name: "source", state: "matches", detail: "the bundle is what " + run.Name + " converts to"}, nil
		} else if _, differs := errors.AsType[convert.Mismatch](ofSamples); !differs {
			return finding{}, ofSamples
		}
	}
	return finding{"source", "differs", cmp.Or(ofSamples, ofDeclaration).Error(), command.ErrFailed}, nil
}
