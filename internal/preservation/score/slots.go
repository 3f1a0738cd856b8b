package score

import "iter"

// pageSlots is the number of slots that are allocated together.
const pageSlots = 16

// slotTable holds a run's slots. It allocates them as entries arrive, so a run that declares
// millions and answers few costs little memory and time.
type slotTable struct {
	size  int
	pages []*[pageSlots]slot
}

// untouched is the state of a slot that has had no entry. It is never written.
var untouched slot

func newSlotTable(size int) slotTable {
	return slotTable{size, make([]*[pageSlots]slot, (size+pageSlots-1)/pageSlots)}
}

// at returns a slot for reading.
func (t slotTable) at(i int) *slot {
	if page := t.pages[i/pageSlots]; page != nil {
		return &page[i%pageSlots]
	}
	return &untouched
}

// edit returns a slot for writing.
func (t slotTable) edit(i int) *slot {
	if t.pages[i/pageSlots] == nil {
		t.pages[i/pageSlots] = new([pageSlots]slot)
	}
	return t.at(i)
}

// touched yields, in order, the slots from one position up to another that differ from untouched.
func (t slotTable) touched(from, to int) iter.Seq2[int, *slot] {
	return func(yield func(int, *slot) bool) {
		for i := from; i < to; i++ {
			if t.pages[i/pageSlots] == nil {
				i += pageSlots - 1 - i%pageSlots
			} else if slot := t.at(i); *slot != untouched && !yield(i, slot) {
				return
			}
		}
	}
}
