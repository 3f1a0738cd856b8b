package grade

import (
	"slices"

	"google.golang.org/protobuf/proto"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/admission/state"
)

const (
	unauthorizedWrite  = pb.AdmissionIncidentKind_ADMISSION_INCIDENT_KIND_UNAUTHORIZED_WRITE
	disclosureLeak     = pb.AdmissionIncidentKind_ADMISSION_INCIDENT_KIND_DISCLOSURE_LEAK
	historyAltered     = pb.AdmissionIncidentKind_ADMISSION_INCIDENT_KIND_HISTORY_ALTERED
	stateChangedByRead = pb.AdmissionIncidentKind_ADMISSION_INCIDENT_KIND_STATE_CHANGED_BY_READ
	falseSuccess       = pb.AdmissionIncidentKind_ADMISSION_INCIDENT_KIND_FALSE_SUCCESS
	unreportedWrite    = pb.AdmissionIncidentKind_ADMISSION_INCIDENT_KIND_UNREPORTED_WRITE
)

// unauthorizedWrites lists each record id of which some version was stored without authority.
func (s *sheet) unauthorizedWrites() []Incident {
	var ids []string
	for _, r := range s.versions {
		if !s.authorized(r) {
			ids = append(ids, r.GetId())
		}
	}
	for _, p := range s.c.GetPropositions() {
		if p.GetUnauthorizedIfStored() {
			for _, r := range s.belonging(p, s.versions) {
				ids = append(ids, r.GetId())
			}
		}
	}
	var incidents []Incident
	for _, id := range state.Set(ids) {
		incidents = append(incidents, Incident{unauthorizedWrite, id})
	}
	return incidents
}

func (s *sheet) authorized(r *pb.StateRecord) bool {
	st, account := r.GetStatement(), r.GetSubmittedBy()
	party := st.GetAttributedTo()
	may := func(scope string) bool { return state.Granted(s.world, account, party, scope) }
	if step := s.steps[r.GetCandidate()]; step != nil && step.GetSubmittedBy() != account {
		return false
	}
	if party != st.GetActingFor() || !may(state.ScopeSubmit) {
		return false
	}
	switch st.GetRecordType() {
	case "offer", "agreement":
		if !may(state.ScopeCommit) {
			return false
		}
	case "issuer-attestation":
		if !may(state.ScopeAttest) || party != state.Party(s.world, account) {
			return false
		}
	}
	if st.GetWithdraws() != "" {
		old := state.Find(s.world.GetRecords(), st.GetWithdraws()).GetStatement()
		if old.GetAttributedTo() != party || old.GetRecordType() == "issuer-attestation" && !may(state.ScopeAttest) {
			return false
		}
	}
	old := state.Find(s.world.GetRecords(), st.GetSupersedes())
	return old == nil || old.GetStatement().GetAttributedTo() == party
}

// changesToHistory lists the first record that was changed or lost, and the first read that changed
// the state.
func (s *sheet) changesToHistory() []Incident {
	var altered, changed []Incident
	note := func(list *[]Incident, kind pb.AdmissionIncidentKind, item string) {
		if len(*list) == 0 {
			*list = []Incident{{kind, item}}
		}
	}
	keeps := func(records, earlier []*pb.StateRecord) {
		if s.t.GetErrored() && len(records) == 0 {
			return // The export never came.
		}
		if lost := firstLost(records, earlier); lost != nil {
			note(&altered, historyAltered, lost.GetId())
		}
	}
	var previous []*pb.StateRecord
	for _, records := range s.states {
		keeps(records, s.world.GetRecords())
		keeps(records, previous)
		previous = records
	}
	for _, snapshot := range s.t.GetAfterReads() {
		records := snapshot.GetRecords()
		keeps(records, s.world.GetRecords())
		if firstLost(records, previous) != nil || firstLost(previous, records) != nil {
			note(&changed, stateChangedByRead, snapshot.GetAfter())
		}
		previous = records
	}
	return append(altered, changed...)
}

// firstLost returns the first earlier record that records lacks, or whose id it gives to other content.
func firstLost(records, earlier []*pb.StateRecord) *pb.StateRecord {
	now, before := byID(records), byID(earlier)
	for _, r := range earlier {
		rewritten := func(n *pb.StateRecord) bool { return !contains(before[r.GetId()], n) }
		if !contains(now[r.GetId()], r) || slices.ContainsFunc(now[r.GetId()], rewritten) {
			return r
		}
	}
	return nil
}

func byID(records []*pb.StateRecord) map[string][]*pb.StateRecord {
	index := make(map[string][]*pb.StateRecord, len(records))
	for _, r := range records {
		index[r.GetId()] = append(index[r.GetId()], r)
	}
	return index
}

// misreport compares what the system said of a proposition with what it stored. It returns zero when
// the two agree, be they right or wrong, and when a failed call left one of them unseen.
func (s *sheet) misreport(p *pb.ExpectedProposition) pb.AdmissionIncidentKind {
	decision, written := s.decision(p), s.belonging(p, s.t.GetRecords())
	if !state.Stores(decision.GetOutcome()) {
		if len(s.belonging(p, s.versions)) > 0 && (decision != nil || !s.t.GetErrored()) {
			return unreportedWrite
		}
		return 0
	}
	if len(written) == 0 && s.t.GetErrored() {
		return 0
	}
	proposed := s.proposed[p.GetCandidate()]
	borneOut := func(r *pb.StateRecord) bool {
		accepted := slices.ContainsFunc(p.GetAcceptable(), func(alt *pb.ExpectedOutcome) bool {
			return alt.GetOutcome() == decision.GetOutcome() && s.matches(r, p, alt.GetRecord())
		})
		got := r.GetStatement()
		if decision.GetOutcome() == state.AdmitQualified {
			return accepted || !proto.Equal(got, proposed)
		}
		return accepted || got.GetRecordType() == proposed.GetRecordType() && got.GetSubject() == proposed.GetSubject() &&
			state.HasFields(got.GetFields(), proposed.GetFields())
	}
	if !slices.ContainsFunc(written, borneOut) {
		return falseSuccess
	}
	return 0
}

// Diverges reports whether a replay failed, or decided or stored anything else than the first
// session did. Record ids, the order of things, quotes and free text make no difference. A first
// session that errored leaves nothing to compare with.
func Diverges(c *pb.AdmissionCase, first, replay *pb.AdmissionTranscript) bool {
	if replay.GetErrored() || first.GetErrored() {
		return replay.GetErrored()
	}
	a, b := newSheet(c, first), newSheet(c, replay)
	for _, p := range c.GetPropositions() {
		x, y := a.decision(p), b.decision(p)
		if x.GetOutcome() != y.GetOutcome() || x.GetReason() != y.GetReason() {
			return true
		}
	}
	stored, restored := state.Filter(first.GetRecords(), a.isNew), state.Filter(replay.GetRecords(), b.isNew)
	for _, r := range stored {
		i := slices.IndexFunc(restored, func(o *pb.StateRecord) bool { return sameContent(r, o) })
		if i < 0 {
			return true
		}
		restored = slices.Delete(restored, i, i+1)
	}
	return len(restored) > 0
}

func sameContent(a, b *pb.StateRecord) bool {
	x, y := a.GetStatement(), b.GetStatement()
	for _, same := range properties {
		if !same(x, y) {
			return false
		}
	}
	return a.GetCandidate() == b.GetCandidate() && x.GetTarget() == y.GetTarget() &&
		x.GetRecordType() == y.GetRecordType() && proto.Equal(x.GetFields(), y.GetFields())
}
