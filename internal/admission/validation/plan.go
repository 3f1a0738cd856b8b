package validation

import (
	"errors"
	"fmt"
	"math"
	"regexp"

	"google.golang.org/protobuf/proto"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/protocol/observation"
)

// The protocol's limits on a run, whose report lists every case.
const (
	maxCases     = 2000
	maxSlots     = 200_000
	maxPlanBytes = 512 << 10
)

var digest = regexp.MustCompile(`^[0-9a-f]{64}$`)

// CheckPlan returns why a run cannot have this plan and number of repetitions.
func CheckPlan(plan *pb.AdmissionPlan, repetitions uint32) error {
	cases, cost := uint64(len(plan.GetCases())), plan.GetDomainCost()
	switch {
	case cases == 0 || cases > maxCases:
		return fmt.Errorf("there are %d cases; give 1 to %d", cases, maxCases)
	case repetitions == 0 || cases*uint64(repetitions) > maxSlots:
		return fmt.Errorf("%d cases at %d repetitions make %d slots; choose repetitions that make 1 to %d", cases, repetitions, cases*uint64(repetitions), maxSlots)
	case proto.Size(plan) > maxPlanBytes:
		return fmt.Errorf("the plan has more than %d bytes; shorten the refusal policy or the components", maxPlanBytes)
	case pb.AdmissionOperator_name[int32(plan.GetOperator())] == "":
		return errors.New("the operator is neither the builder nor independent")
	case cost != nil && (!(cost.GetAmount() >= 0) || math.IsInf(cost.GetAmount(), 0) || cost.GetUnit() == "" || cost.GetMethod() == ""):
		return errors.New("the cost of adding a domain needs an amount of zero or more, its unit and its method")
	}
	for _, digests := range []map[string]string{plan.GetCases(), plan.GetPromptDigests()} {
		for name, sum := range digests {
			if !observation.IsIdentifier(name) || !digest.MatchString(sum) {
				return errors.New("each case and prompt needs a name without spaces, and a SHA-256 in lower-case hex")
			}
		}
	}
	return checkValues(plan)
}
