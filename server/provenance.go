package server

import (
	"slices"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/internal/transfer/importer"
	"github.com/evidex-protocol/evidex/internal/transfer/trust"
)

// provenance says where a copy came from, or returns nil for this server's own run.
func (s *Server) provenance(r *run) (*pb.Import, error) {
	imported, err := importer.Provenance(r.Log)
	if imported == nil {
		return nil, err
	}
	imported.Trusted, err = s.trusts(imported.GetSigningKey())
	return imported, err
}

// trusts reads the operator's file each time, so that a key which is taken out of it stops counting at once.
func (s *Server) trusts(key string) (bool, error) {
	keys, err := trust.Load(s.config.TrustFile)
	return key == s.key.Public() || slices.Contains(keys, key), err
}
