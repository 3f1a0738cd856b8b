package answerfile

// Renumbering makes the corrections among lines that were written from another run name the entries
// that those lines have in this one.
type Renumbering struct {
	// RunID is this run's id, if it has one. Its own lines stay as they are.
	RunID string
	moved map[foreignEntry]uint64
}

type foreignEntry struct {
	runID string
	index uint64
}

func (r *Renumbering) isForeign(m Message) bool { return m.RunID != "" && m.RunID != r.RunID }

// Landed notes the entry that a line has here.
func (r *Renumbering) Landed(m Message, index uint64) {
	if !r.isForeign(m) {
		return
	}
	if r.moved == nil {
		r.moved = map[foreignEntry]uint64{}
	}
	r.moved[foreignEntry{m.RunID, m.Index}] = index
}

// Awaits reports whether a line corrects one of another run's that has not landed here.
func (r *Renumbering) Awaits(m Message) bool {
	_, landed := r.moved[foreignEntry{m.RunID, m.Submission.GetSupersedes()}]
	return r.isForeign(m) && m.Submission.Supersedes != nil && !landed
}

// Apply renumbers a line, and reports whether it did. A correction of a line that has not landed here
// becomes a first answer.
func (r *Renumbering) Apply(m Message) bool {
	if !r.isForeign(m) || m.Submission.Supersedes == nil {
		return false
	}
	index, landed := r.moved[foreignEntry{m.RunID, m.Submission.GetSupersedes()}]
	if m.Submission.Supersedes = nil; landed {
		m.Submission.Supersedes = &index
	}
	return true
}
