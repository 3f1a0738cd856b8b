package rules

import (
	"cmp"
	"fmt"
	"slices"

	"google.golang.org/protobuf/proto"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
)

// The bounds on one chain. The bytes keep it within what gRPC clients take by default.
const (
	maxChainLinks = 1000
	maxChainBytes = 3 << 20
)

// Explain returns a record with all that it rests on and all that rests on it. If that is too much,
// what it rests on is kept first.
func (j Journal) Explain(call Call, request *pb.ExplainRequest) (*pb.ExplainResponse, error) {
	subject, err := j.find(request)
	if err = cmp.Or(*j.unread, err); err != nil {
		return nil, err
	}
	response, size := new(pb.ExplainResponse), 0
	for _, index := range j.chain(subject.GetIndex()) {
		link, err := j.link(call, j.entry(index))
		if err != nil {
			return nil, err
		}
		if size += proto.Size(link); size > maxChainBytes || len(response.Links) == maxChainLinks {
			response.Truncated = true
			break
		}
		response.Links = append(response.Links, link)
	}
	slices.SortFunc(response.Links, func(a, b *pb.ChainLink) int {
		return cmp.Compare(a.GetEntry().GetIndex(), b.GetEntry().GetIndex())
	})
	return response, *j.unread
}

func (j Journal) find(request *pb.ExplainRequest) (Entry, error) {
	switch record := request.GetRecord().(type) {
	case *pb.ExplainRequest_Index:
		return j.record(record.Index)
	case *pb.ExplainRequest_ReceiptId:
		if e, ok := j.last(issuing(record.ReceiptId)); ok {
			return e, nil
		}
		return Entry{}, refuse(reason.RecordNotFound, "the journal did not issue the receipt %s", reason.Quote(record.ReceiptId))
	}
	return Entry{}, refuse(reason.InvalidRequest, "record: set index or receipt_id")
}

// chain lists a record, those that it rests on, and then those that rest on it.
func (j Journal) chain(subject uint64) []uint64 {
	chain := []uint64{subject}
	for i := 0; i < len(chain); i++ {
		for _, index := range witnesses(j.entry(chain[i]).GetRecord()) {
			if !slices.Contains(chain, index) {
				chain = append(chain, index)
			}
		}
	}
	// Each record rests on earlier ones only, so taking the least each time gives them in order.
	for next := j.all(restingOn(subject), subject, maxChainLinks); len(next) > 0 && len(chain) <= maxChainLinks; {
		chain = append(chain, next[0])
		next = slices.Concat(next[1:], j.all(restingOn(next[0]), next[0], maxChainLinks))
		slices.Sort(next)
		next = slices.Compact(next)
	}
	return chain
}

// witnesses returns the earlier records that a record was made from.
func witnesses(record *pb.JournalRecord) []uint64 {
	switch body := record.GetBody().(type) {
	case *pb.JournalRecord_Qualification:
		return body.Qualification.GetEvidence()
	case *pb.JournalRecord_Authorization:
		indexes := []uint64{body.Authorization.GetPolicy()}
		for _, presented := range body.Authorization.GetReceipts() {
			if presented.Qualification != nil {
				indexes = append(indexes, presented.GetQualification())
			}
		}
		return indexes
	case *pb.JournalRecord_Execution:
		return []uint64{body.Execution.GetAuthorization()}
	case *pb.JournalRecord_Outcome:
		return []uint64{body.Outcome.GetExecution()}
	}
	return nil
}

func (j Journal) link(call Call, e Entry) (*pb.ChainLink, error) {
	now, err := j.standing(call, e)
	link := &pb.ChainLink{Entry: e.JournalEntry, Rule: rule(e), Standing: now.is, StandingDetail: now.why, EndedBy: now.by}
	if e.GetRecord().GetExecution() != nil {
		link.ExecutionState = j.state(e.GetIndex())
	}
	return link, err
}

// rule says what let a record be made, and cites the requirement of docs/protocol/promotion.md.
func rule(e Entry) string {
	record := e.GetRecord()
	grant := record.GetAuthorization()
	switch {
	case record.GetPolicy() != nil:
		return "only the journal's owner sets its policy (PRO-5)"
	case record.GetEvidence().GetRun() != nil:
		return "the checkpoint matches the ledger, and the server computed the figures from its entries (PRO-8)"
	case record.GetEvidence().GetObservation() != nil:
		return "the server read the observation, and its subject, from its run (PRO-37)"
	case record.GetEvidence() != nil:
		return "the journal's owner vouches for a digest, whose content the server has not seen (PRO-10)"
	case e.issued() != nil:
		return fmt.Sprintf("the conditions of the profile %s, with the digest %s (PRO-12)", e.issued().Profile.ID, e.issued().Profile.Digest)
	case grant.GetDecision() == granted:
		return fmt.Sprintf("the rule %s of policy %d, each of whose requirements a verified receipt met (PRO-23)", grant.GetRule(), grant.GetPolicy())
	case grant != nil:
		return fmt.Sprintf("what no rule of policy %d grants is denied (PRO-23)", grant.GetPolicy())
	case record.GetExecution() != nil:
		return fmt.Sprintf("authorization %d named this caller and action, and was unused, unexpired and current (PRO-30 to PRO-32)", record.GetExecution().GetAuthorization())
	case record.GetOutcome() != nil:
		return "only whoever started an execution reports its success or failure, and only once (PRO-34)"
	}
	return "this server does not know the record's type"
}
