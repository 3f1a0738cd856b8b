package profile

import (
	"cmp"
	"errors"
	"slices"
)

// The values of a profile's `subject`.
const (
	ofAction  = "action"
	ofContext = "context"
)

// checkSubject also fills in the default. With invariants that is the action: if either would do, a
// caller could offer one action's approval for another by naming the first as its context.
func (p *Profile) checkSubject() error {
	switch {
	case p.Subject != "" && p.Subject != ofAction && p.Subject != ofContext:
		return errors.New("subject: write action or context, whichever the evidence must be about")
	case p.Subject != "" && len(p.Evidence)+len(p.Invariants) == 0:
		return errors.New("subject: a run is about its system; list a class under evidence, or invariants, or leave subject out")
	case len(p.Invariants) > 0:
		p.Subject = cmp.Or(p.Subject, ofAction)
	}
	return nil
}

// subject reports whether the outside evidence or observation in hand bears on the request.
func (e *evaluation) subject() bool {
	about := e.item.GetSubject()
	var noun string
	switch {
	case about == "" && e.Subject == "":
		return true
	case about == "":
		return e.require("subject", false, "", "the evidence has no subject, and must be about this "+e.Subject)
	case e.item.OfAction && e.Subject != ofContext:
		noun = ofAction
	case e.item.OfContext && e.Subject != ofAction:
		noun = ofContext
	default:
		return e.require("subject", false, "", "the evidence is about "+about+", which is not this "+cmp.Or(e.Subject, "action or context"))
	}
	e.bearsOn = append(e.bearsOn, about)
	return e.require("subject", true, "the evidence is about this "+noun, "")
}

// subjects returns what the result is about. A FAIL is about what fails, and if any of that has no
// subject, about the system as a whole.
func (e *evaluation) subjects() []string {
	about := e.bearsOn
	if e.result.Status == fail {
		if about = e.failsOn; slices.Contains(about, "") {
			return nil
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(about)))
}
