package bundle

import (
	"iter"
	"slices"

	"google.golang.org/protobuf/proto"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
)

// The limits of one part. An entry that is larger goes in a part of its own, which still fits in gRPC's
// default message limit of 4 MiB.
const (
	partBytes   = 1 << 20
	partEntries = 1000
)

// Contents is what a bundle or an import carries.
type Contents struct {
	Head *pb.BundleHead
	// Suite yields the canonical form, in pieces of any size. It is nil if there is none to send.
	Suite   iter.Seq2[[]byte, error]
	Entries iter.Seq2[*pb.LogEntry, error]
	// Report is the one that the exporter states. An import has none.
	Report *pb.Report
}

// Send passes the contents to send, as parts in their order.
func (c Contents) Send(send func(*pb.BundlePart) error) error {
	if err := send(&pb.BundlePart{Kind: &pb.BundlePart_Head{Head: c.Head}}); err != nil {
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
			err = send(&pb.BundlePart{Kind: &pb.BundlePart_ReportChunk{ReportChunk: chunk}})
		}
	}
	return err
}

func (c Contents) sendSuite(send func(*pb.BundlePart) error) error {
	if c.Suite == nil {
		return nil
	}
	for piece, err := range c.Suite {
		for chunk := range slices.Chunk(piece, partBytes) {
			if err == nil {
				err = send(&pb.BundlePart{Kind: &pb.BundlePart_SuiteChunk{SuiteChunk: chunk}})
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c Contents) sendEntries(send func(*pb.BundlePart) error) error {
	var batch []*pb.LogEntry
	bytes := 0
	flush := func() error {
		part := &pb.BundlePart{Kind: &pb.BundlePart_Entries{Entries: &pb.LogEntries{Entries: batch}}}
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
