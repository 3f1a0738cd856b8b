package bundle

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"io"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/mod/sumdb/note"
	"google.golang.org/protobuf/proto"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/protocol/checkpoint"
)

// Write writes a bundle, holding one block in memory at a time. The exporter's public key must be
// the head's.
func Write(w io.Writer, contents Contents, exporter note.Signer) error {
	run, err := checkpoint.Parse(contents.Head.GetCheckpoint())
	if err != nil {
		return err
	}
	compressor, err := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderCRC(false))
	if err != nil {
		return err
	}
	digest := sha256.New()
	out := io.MultiWriter(w, digest)
	writeBlock := func(stored []byte, plainLength int) error {
		lengths := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, uint32(len(stored))), uint32(plainLength))
		_, err := out.Write(bytes.Join([][]byte{lengths, stored}, nil))
		return err
	}
	if _, err := fmt.Fprintf(out, "%s%d\n", Magic, Version); err != nil {
		return err
	}
	err = contents.Send(func(part *pb.BundlePart) error {
		plain, err := proto.MarshalOptions{Deterministic: true}.Marshal(part)
		if err != nil {
			return err
		}
		stored := compressor.EncodeAll(plain, nil)
		if len(stored) >= len(plain) || len(plain) > MaxRatio*len(stored) {
			stored = plain
		}
		return writeBlock(stored, len(plain))
	})
	if err == nil {
		err = writeBlock(nil, 0)
	}
	if err != nil {
		return err
	}
	manifest, err := note.Sign(&note.Note{Text: manifestText(run, digest.Sum(nil))}, exporter)
	if err == nil {
		_, err = w.Write(manifest)
	}
	return err
}
