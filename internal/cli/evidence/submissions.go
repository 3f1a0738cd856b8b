package evidence

import (
	"iter"
	"os"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/protocol/submission"
	"github.com/evidex-protocol/evidex/internal/transfer/bundle"
	"github.com/evidex-protocol/evidex/internal/transfer/verify"
)

// BundleEntries yields the entries of a bundle that has been verified.
func BundleEntries(path string) iter.Seq2[*pb.LogEntry, error] {
	return func(yield func(*pb.LogEntry, error) bool) {
		file, err := os.Open(path)
		if err != nil {
			yield(nil, err)
			return
		}
		defer file.Close()
		parts, err := bundle.Open(file)
		if err == nil {
			_, err = verify.ReadSuite(parts)
		}
		if err != nil {
			yield(nil, err)
			return
		}
		parts.Entries()(yield)
	}
}

// BundleSubmissions yields the submissions of a bundle that has been verified.
func BundleSubmissions(path string) iter.Seq2[*pb.StoredSubmission, error] {
	return func(yield func(*pb.StoredSubmission, error) bool) {
		for entry, err := range BundleEntries(path) {
			var stored *pb.StoredSubmission
			if err == nil {
				stored, err = submission.DecodeStored(entry)
			}
			if (stored != nil || err != nil) && !yield(stored, err) || err != nil {
				return
			}
		}
	}
}
