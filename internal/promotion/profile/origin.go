package profile

import (
	"fmt"
	"slices"
	"strings"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
)

// source is where a run, or an observation in one, says that it is from.
type source struct {
	noun, log, owner string
	imported         bool
	trustedKey       string
}

func sourceOf(run *pb.RunEvidence) source {
	declared := run.GetDeclaration()
	return source{
		noun: "run", log: strings.TrimSuffix(declared.GetOrigin(), "/"+declared.GetRunId()), owner: declared.GetOwner(),
		imported: run.GetImported(), trustedKey: run.GetTrustedKey(),
	}
}

func (s source) in(origins []Origin) bool {
	return slices.ContainsFunc(origins, func(o Origin) bool {
		return (o.Log == "" && !s.imported || o.Log != "" && o.Log == s.log) && (o.Owner == "" || o.Owner == s.owner)
	})
}

// origin believes an imported run's log name only if a trusted key of that name signed it.
func (e *evaluation) origin(s source) bool {
	if s.imported && !strings.HasPrefix(s.trustedKey, s.log+"+") {
		return e.require("origin", false, "", fmt.Sprintf("the %s says that it is from %.100q, and no trusted key of that name signed it", s.noun, s.log))
	}
	origins := e.Origins
	if len(origins) == 0 {
		origins = []Origin{{Owner: e.owner}}
	}
	from := fmt.Sprintf("the %s is %.100q's, from %.100q", s.noun, s.owner, s.log)
	return e.require("origin", s.in(origins), from, from+", which the profile does not list under origins")
}
