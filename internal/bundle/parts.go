package bundle

import (
	"iter"
	"slices"

	"google.golang.org/protobuf/proto"

	evidexv1 "github.com/evidex-protocol/evidex/gen/evidex/v1"
)

// A part is cut at these sizes. With one more entry of the largest kind, it still fits in 4 MiB.
const (
	partBytes   = 1 << 20
	partEntries = 1000
)

// Contents is what a bundle or an import carries.
type Contents struct {
	Head *evidexv1.BundleHead
	// Suite yields the canonical form, in pieces of any size. It is nil if there is none to send.
	Suite   iter.Seq2[[]byte, error]
	Entries iter.Seq2[*evidexv1.LogEntry, error]
	// Report is the one that the exporter states. An import has none.
	Report *evidexv1.Report
}

// Send passes the contents to send, as parts in their order.
func (c Contents) Send(send func(*evidexv1.BundlePart) error) error {
	if err := send(&evidexv1.BundlePart{Kind: &evidexv1.BundlePart_Head{Head: c.Head}}); err != nil {
		return err
	}
	if err := c.sendSuite(send); err != nil {
		return err
	}
	if err := c.sendEntries(send); err != nil {
		return err
	}
	report, err := proto.MarshalOptions{Deterministic: true}.Marshal(c.Report)
	for chunk := range slices.Chunk(report, partBytes) {
		if err == nil {
			err = send(&evidexv1.BundlePart{Kind: &evidexv1.BundlePart_ReportChunk{ReportChunk: chunk}})
		}
	}
	return err
}

func (c Contents) sendSuite(send func(*evidexv1.BundlePart) error) error {
	if c.Suite == nil {
		return nil
	}
	for piece, err := range c.Suite {
		for chunk := range slices.Chunk(piece, partBytes) {
			if err == nil {
				err = send(&evidexv1.BundlePart{Kind: &evidexv1.BundlePart_SuiteChunk{SuiteChunk: chunk}})
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c Contents) sendEntries(send func(*evidexv1.BundlePart) error) error {
	var batch []*evidexv1.LogEntry
	bytes := 0
	flush := func() error {
		part := &evidexv1.BundlePart{Kind: &evidexv1.BundlePart_Entries{Entries: &evidexv1.LogEntries{Entries: batch}}}
		batch, bytes = nil, 0
		return send(part)
	}
	for entry, err := range c.Entries {
		size := len(entry.GetLeaf()) + len(entry.GetText())
		if err == nil && len(batch) > 0 && (len(batch) == partEntries || bytes+size > partBytes) {
			err = flush()
		}
		if err != nil {
			return err
		}
		batch, bytes = append(batch, entry), bytes+size
	}
	if len(batch) == 0 {
		return nil
	}
	return flush()
}
