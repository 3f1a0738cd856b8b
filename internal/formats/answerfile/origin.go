package answerfile

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"google.golang.org/protobuf/proto"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
)

// Origin gathers what the messages for one run say of the system that they came from, and refuses a
// mixture. The zero value has seen none.
type Origin struct {
	system   *pb.System
	systemAt string
	model    string
	modelAt  string
}

// Note takes an item and its submission, which is nil if it has none. It fails if the item's log is of another
// model or other settings than an earlier one, or its reply names another model than an earlier reply.
func (o *Origin) Note(item Item, s *pb.Submission) error {
	if item.logged != nil && item.logged.System != nil && item.logged.System != o.system {
		system := item.logged.System
		if o.system == nil {
			o.systemAt = item.File
		} else if system.GetModel() != o.system.GetModel() {
			return mixture(o.systemAt, o.system.GetModel(), item.File, system.GetModel())
		} else if err := o.sameSettings(item.File, system.GetSettings()); err != nil {
			return err
		}
		o.system = system
	}
	if model := s.GetAnswer().GetGeneration().GetModel(); model != "" && model != o.model {
		return o.NoteReply(item.String(), model)
	}
	return nil
}

// NoteReply takes the model that the reply at some place names, if any.
func (o *Origin) NoteReply(place, model string) error {
	switch {
	case o.model == "":
		o.model, o.modelAt = model, place
	case model != "" && model != o.model:
		return mixture(o.modelAt, o.model, place, model)
	}
	return nil
}

func mixture(firstPlace, first, place, model string) error {
	return fmt.Errorf("%s is from the model %.100q, but %s is from %.100q; a run is of one model, so give each model's answers apart", place, model, firstPlace, first)
}

func (o *Origin) sameSettings(file string, settings map[string]string) error {
	earlier := o.system.GetSettings()
	for _, name := range slices.Sorted(maps.Keys(merged(earlier, settings))) {
		if settings[name] != earlier[name] {
			return fmt.Errorf("%s has %s %.100q, but %s has %.100q; a run is of one system, so give the logs of each setting apart", file, name, settings[name], o.systemAt, earlier[name])
		}
	}
	return nil
}

func merged(under, over map[string]string) map[string]string {
	all := map[string]string{}
	maps.Copy(all, under)
	maps.Copy(all, over)
	return all
}

// System returns what the user declared, which may be nil, completed with the model and settings of the logs.
func (o *Origin) System(declared *pb.System) *pb.System {
	system := cmp.Or(proto.CloneOf(declared), &pb.System{})
	system.Model = cmp.Or(system.GetModel(), o.system.GetModel(), o.model)
	system.Settings = merged(o.system.GetSettings(), system.GetSettings())
	return system
}
