package results

import (
	"fmt"
	"iter"

	"github.com/evidex-protocol/evidex/internal/protocol/observation"
)

// maxParts bounds a builder's index, which is all that it keeps in memory for each row of a log.
const maxParts = 20_000_000

// A Builder gathers the samples of one run, which may come in parts and in any order.
type Builder struct {
	// Scores has what was seen of each score, in the order of their first appearance.
	Scores []*Survey
	// Epochs is the highest epoch seen.
	Epochs uint32

	spool   *Spool
	surveys map[string]*Survey
	samples []indexed
	places  map[key]int32 // in samples
	parts   []part
	buffer  record
}

type key struct {
	id    string
	epoch uint32
}

type indexed struct {
	key
	first, last int32 // in parts
}

type part struct {
	extent
	next int32 // the sample's next part, or 0
}

// NewBuilder returns a Builder that keeps its samples in s.
func (s *Spool) NewBuilder() *Builder {
	return &Builder{spool: s, surveys: map[string]*Survey{}, places: map[key]int32{}}
}

// Has reports whether any part of a sample has been added.
func (b *Builder) Has(id string, epoch uint32) bool {
	_, ok := b.places[key{id, epoch}]
	return ok
}

// Observations returns the number of samples, counting each epoch.
func (b *Builder) Observations() int { return len(b.samples) }

// IDs returns the number of samples, counting all epochs as one.
func (b *Builder) IDs() int {
	if b.Epochs == 1 {
		return len(b.samples)
	}
	ids := map[string]bool{}
	for _, s := range b.samples {
		ids[s.id] = true
	}
	return len(ids)
}

// Seen returns what was seen of a score, or nil.
func (b *Builder) Seen(name string) *Survey { return b.surveys[name] }

// Score returns what was seen of a score, and adds it if it is new.
func (b *Builder) Score(name string) *Survey {
	if b.surveys[name] == nil {
		b.surveys[name] = &Survey{Name: name, number: len(b.Scores)}
		b.Scores = append(b.Scores, b.surveys[name])
	}
	return b.surveys[name]
}

// Add adds a sample, or more of one that it has: other scores, or other graders' verdicts.
func (b *Builder) Add(s *Sample) error {
	for _, score := range s.Scores {
		b.Score(score.Name).add(score)
	}
	switch {
	case len(b.Scores) > observation.MaxInvariants:
		return fmt.Errorf("there are more than %d scores, which is all that a run holds; log fewer", observation.MaxInvariants)
	case len(b.parts) == maxParts:
		return fmt.Errorf("there are more than %d rows for one run; split the file", maxParts)
	}
	b.buffer = b.buffer[:0]
	b.buffer.putSample(s, b.surveys)
	at, err := b.spool.add(b.buffer)
	if err != nil {
		return err
	}
	k, added := key{s.ID, s.Epoch}, int32(len(b.parts))
	b.parts, b.Epochs = append(b.parts, part{extent: at}), max(b.Epochs, s.Epoch)
	if place, ok := b.places[k]; ok {
		sample := &b.samples[place]
		b.parts[sample.last].next, sample.last = added, added
	} else {
		b.places[k], b.samples = int32(len(b.samples)), append(b.samples, indexed{k, added, added})
	}
	return nil
}

// Samples yields each sample whole, in the order of first appearance, with its scores in the order of
// b.Scores. Only a sample with a Rest gets those that it lacks.
func (b *Builder) Samples() iter.Seq2[*Sample, error] {
	return func(yield func(*Sample, error) bool) {
		c, scores := &cursor{Spool: b.spool}, make([]Score, len(b.Scores))
		for _, at := range b.samples {
			s := &Sample{ID: at.id, Epoch: at.epoch}
			for i, more := at.first, true; more; i, more = b.parts[i].next, i != at.last {
				data, err := c.read(b.parts[i].extent)
				if err != nil {
					yield(nil, err)
					return
				}
				(*record)(&data).addTo(s, scores)
			}
			for i, score := range scores {
				if score.Verdicts == nil && s.Rest != "" {
					score.Verdicts = []Verdict{{Cause: s.Rest}}
				}
				if score.Name = b.Scores[i].Name; score.Verdicts != nil {
					s.Scores = append(s.Scores, score)
				}
			}
			if clear(scores); !yield(s, nil) {
				return
			}
		}
	}
}

// Adjusted yields samples once adjust has changed them, for what a reader knows only at the end of a log.
func Adjusted(samples iter.Seq2[*Sample, error], adjust func(*Sample)) iter.Seq2[*Sample, error] {
	return func(yield func(*Sample, error) bool) {
		for s, err := range samples {
			if err == nil {
				adjust(s)
			}
			if !yield(s, err) {
				return
			}
		}
	}
}
