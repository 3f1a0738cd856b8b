package verify

import (
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"

	"github.com/go-json-experiment/json"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/protocol/plainjson"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
)

// tolerance allows for another implementation's arithmetic in rates and intervals. Counts are far
// enough apart for it never to hide one.
const tolerance = 1e-9

// compareReports returns an error that names the first figure in which a stated report is wrong.
func compareReports(stated, recomputed *pb.Report) error {
	var trees [2]any
	for i, report := range []*pb.Report{stated, recomputed} {
		data, err := plainjson.Marshal(report)
		if err == nil {
			err = json.Unmarshal(data, &trees[i])
		}
		if err != nil {
			return fmt.Errorf("the stated report holds what no report can: %w", err)
		}
	}
	return compare("report", trees[0], trees[1])
}

func compare(path string, stated, recomputed any) error {
	switch want := recomputed.(type) {
	case map[string]any:
		if got, ok := stated.(map[string]any); ok && slices.Equal(slices.Sorted(maps.Keys(got)), slices.Sorted(maps.Keys(want))) {
			for _, key := range slices.Sorted(maps.Keys(want)) {
				if err := compare(path+"."+key, got[key], want[key]); err != nil {
					return err
				}
			}
			return nil
		}
	case float64:
		if got, ok := stated.(float64); ok && math.Abs(got-want) <= tolerance {
			return nil
		} else if ok {
			return fmt.Errorf("the bundle states %v for %s, and its entries give %v", got, reason.Quote(path), want)
		}
	default:
		if reflect.DeepEqual(stated, recomputed) {
			return nil
		}
	}
	return fmt.Errorf("what the bundle states for %s is not what its entries give", reason.Quote(path))
}
