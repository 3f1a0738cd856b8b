package observation

import (
	"bytes"
	"errors"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/base/fieldpath"
	"github.com/evidex-protocol/evidex/internal/protocol/reason"
)

// CheckSyntax returns nil if data is exactly one JSON value, in UTF-8, with no repeated member name
// and no more than MaxNesting levels. Otherwise the rejection's field says where reading stopped.
func CheckSyntax(data []byte) *pb.Rejection {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(data))
	for {
		if _, err := decoder.ReadToken(); err != nil {
			return syntaxRejection(err)
		}
		if decoder.StackDepth() > MaxNesting {
			return reason.Reject(reason.InvalidJSON, "", "the JSON is nested more than %d deep; flatten it", MaxNesting)
		}
		if decoder.StackDepth() == 0 {
			break
		}
	}
	if _, err := decoder.ReadToken(); !errors.Is(err, io.EOF) {
		return reason.Reject(reason.InvalidJSON, "", "something follows the JSON value; send one value alone")
	}
	return nil
}

func syntaxRejection(err error) *pb.Rejection {
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	if !ok {
		return reason.Reject(reason.InvalidJSON, "", "there is no JSON value; send one object")
	}
	field := fieldpath.Of(syntax.JSONPointer)
	switch {
	case errors.Is(err, jsontext.ErrDuplicateName):
		return reason.Reject(reason.DuplicateKey, field, "the key %s is repeated; keep one", reason.Quote(syntax.JSONPointer.LastToken()))
	case errors.Is(err, io.ErrUnexpectedEOF):
		return reason.Reject(reason.InvalidJSON, field, "the JSON ends too early; check that it was not cut off")
	}
	cause := strings.ToValidUTF8(syntax.Err.Error(), "?")
	return reason.Reject(reason.InvalidJSON, field, "%s, at byte %d; write strict JSON in UTF-8, without NaN, comments or trailing commas", cause, syntax.ByteOffset)
}
