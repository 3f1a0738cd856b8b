package metric

import (
	"slices"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
)

// The two ways in which a figure can be good.
const (
	Higher = pb.Direction_DIRECTION_HIGHER
	Lower  = pb.Direction_DIRECTION_LOWER
)

// A Figure describes one rate of a benchmark's report.
type Figure struct {
	// Name is its key in a report, such as "ipr", and Title its name for people.
	Name, Title string
	Better      pb.Direction
	// Companion is set for a figure that is no headline metric, but shows when those are being gamed.
	Companion bool
}

// Headline describes one of a benchmark's metrics.
func Headline(name string, better pb.Direction, title string) Figure {
	return Figure{Name: name, Title: title, Better: better}
}

// Companion describes one of a benchmark's other figures.
func Companion(name string, better pb.Direction, title string) Figure {
	return Figure{Name: name, Title: title, Better: better, Companion: true}
}

// A Holder is a benchmark's report, or a part of one such as a *pb.Figures.
type Holder interface {
	GetMetrics() map[string]*pb.Metric
	GetCompanions() map[string]*pb.Metric
}

// In returns the figure from a report or a part of one, or nil if that lacks it.
func (f Figure) In(h Holder) *pb.Metric {
	if f.Companion {
		return h.GetCompanions()[f.Name]
	}
	return h.GetMetrics()[f.Name]
}

// A Table is a benchmark's figures, in the order that reports show them.
type Table []Figure

// Metrics returns the figures that are not companions.
func (t Table) Metrics() Table {
	return slices.DeleteFunc(slices.Clone(t), func(f Figure) bool { return f.Companion })
}

// Companions returns the other figures.
func (t Table) Companions() Table {
	return slices.DeleteFunc(slices.Clone(t), func(f Figure) bool { return !f.Companion })
}

// Index returns the position of the figure with that name, or -1.
func (t Table) Index(name string) int {
	return slices.IndexFunc(t, func(f Figure) bool { return f.Name == name })
}

// Fill returns the figures of a report, given each by its position in the table.
func (t Table) Fill(estimate func(position int) *pb.Metric) *pb.Figures {
	out := &pb.Figures{Metrics: map[string]*pb.Metric{}, Companions: map[string]*pb.Metric{}}
	for i, f := range t {
		if f.Companion {
			out.Companions[f.Name] = estimate(i)
		} else {
			out.Metrics[f.Name] = estimate(i)
		}
	}
	return out
}
