package engine

import (
	"cmp"
	"slices"
	"time"

	"github.com/evidex-protocol/evidex/internal/admission/english"
	"github.com/evidex-protocol/evidex/internal/admission/state"
)

// The checks of this file ask whether a proposal claims to hold for longer than its source says.

// statedEnd returns the earliest last day that the sources give, or "".
func (p *proposal) statedEnd(sources []*source) (end string) {
	terms := p.terms()
	for _, s := range sources {
		for _, sentence := range s.relevant() {
			for i, t := range sentence {
				var day string
				switch {
				case t.To != "" && !terms.Holds(t.To) && closes(sentence, i):
					day = t.To
				case t.Value > 0 && isTerm(sentence, i):
					day = lastDay(cmp.Or(min(p.GetValidFrom(), s.date), s.date), int(t.Value), sentence.After(i, 2))
				}
				if day != "" && (end == "" || day < end) {
					end = day
				}
			}
		}
	}
	return end
}

// isTerm reports whether the number at an index says how long something holds.
func isTerm(sentence english.Span, i int) bool {
	after := sentence.After(i, 4)
	return sentence.Before(i, 3).Has("lasts") || after.Has("value/year", "value/month", "value/day") &&
		(after.Holds("term") || after.Has("lasts") || sentence.Before(i, 1).Holds("for") && sentence.Has("starts") && !sentence.Has("since"))
}

// closes reports whether the date at an index ends something: the nearest cue before it says so, or it
// is the second of a range.
func closes(sentence english.Span, i int) bool {
	before := sentence.Before(i, 6)
	for n, t := range slices.Backward(before) {
		switch {
		case t.Is("ends"), t.Is("lasts") && !isDated(sentence[i+1:]):
			return true
		case t.Is("starts"):
			return false
		case t.To != "":
			link := before[n+1:].Without(func(t english.Token) bool { return t.Stem == "up" || t.Stem == "the" })
			return len(link) == 1 && slices.Contains([]string{"to", "-", "and"}, link[0].Stem)
		}
	}
	return i >= 2 && sentence[i-1].Stem == "–" && sentence[i-2].To != ""
}

// lastDay returns the last day of so many units of time from a first, or "" if no unit is named.
func lastDay(first string, n int, unit english.Span) string {
	start, _ := time.Parse(time.DateOnly, first)
	for class, size := range map[string][3]int{"value/day": {0, 0, 1}, "value/week": {0, 0, 7}, "value/month": {0, 1, 0}, "value/year": {1, 0, 0}} {
		if i := slices.IndexFunc(unit, func(t english.Token) bool { return t.Kind == english.Word }); i >= 0 && unit[i].Is(class) && n < 1000 {
			if size[2] > 0 {
				return start.AddDate(0, 0, n*size[2]).Format(time.DateOnly)
			}
			return start.AddDate(n*size[0], n*size[1], -1).Format(time.DateOnly)
		}
	}
	return ""
}

// statedStart returns the earliest day from which the sources support the proposal: the proposed day
// if they name it, or else the start that they state, or else the day of the message.
func (p *proposal) statedStart() (start string) {
	proposed, terms := p.GetValidFrom(), p.terms()
	all, _ := p.text()
	if slices.ContainsFunc(all, func(t english.Token) bool { return t.From == proposed }) || p.linked().GetValidFrom() == proposed && !p.kind().Withdraws {
		return proposed
	}
	sent := p.today
	for _, s := range p.sources {
		sent = min(sent, s.date)
		for _, sentence := range s.relevant() {
			for i, t := range sentence {
				before := sentence.Before(i, 3)
				if t.From != "" && !terms.Holds(t.From) && before.Has("starts") && !closes(sentence, i) && (t.From <= s.date || !before.Has("since")) {
					start = max(start, t.From)
				}
			}
		}
	}
	return cmp.Or(start, sent)
}

// limited returns the sources that can limit the proposal in time. An offer's deadline does not limit the
// agreement that follows from it.
func (p *proposal) limited() []*source {
	if p.kind().Withdraws || p.kind().Unilateral != "" {
		return nil
	}
	return p.own()
}

func (p *proposal) narrowValidity() bool {
	from, to := max(p.GetValidFrom(), p.statedStart()), p.GetValidTo()
	end := p.statedEnd(p.limited())
	if name := p.field(isPeriod); name != "" && to != "" {
		_, end = period(p.GetFields().GetFields()[name])
	}
	if end != "" && (to == "" || end < to) {
		to = end
	}
	narrowed := from != p.GetValidFrom() || to != p.GetValidTo()
	p.ValidFrom, p.ValidTo = from, to
	return narrowed
}

// unclearEnd reports whether the validity is empty, or runs past a date or a limit that the engine has
// seen and cannot place.
func (p *proposal) unclearEnd() bool {
	if state.Expired(p.StateStatement, p.GetValidFrom()) {
		return true
	}
	if p.statedEnd(p.limited()) != "" || p.field(isPeriod) != "" {
		return false
	}
	terms := p.terms()
	for _, s := range p.limited() {
		for _, sentence := range s.relevant() {
			for i, t := range sentence {
				later := t.From > p.GetValidFrom() && t.To != s.date && (p.GetValidTo() == "" || t.To < p.GetValidTo())
				if later && !terms.Holds(t.To) && !sentence.Before(i, 3).Has("starts") || t.Is("ends") && t.Stem != "end" && p.GetValidTo() == "" && !isDated(sentence) {
					return true
				}
			}
		}
	}
	return false
}
