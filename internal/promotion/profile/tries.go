package profile

import (
	"fmt"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
)

// tries adds the conditions on how many runs came before this one.
func (e *evaluation) tries(d *pb.RunDeclaration) {
	all, own := d.GetOrdinal(), d.GetSystemOrdinal()
	try := fmt.Sprintf("this is its owner's run %d on the suite", all)
	if own > 0 {
		try += fmt.Sprintf(", and run %d of this system", own)
	}
	if e.MaxOrdinal > 0 {
		e.require("ordinal", 1 <= all && all <= e.MaxOrdinal, try, fmt.Sprintf("%s, and the profile takes runs 1 to %d of any system", try, e.MaxOrdinal))
	}
	if own == 0 { // A run that does not declare it is at worst as late as its ordinal.
		own = all
	}
	switch {
	case e.MaxSystemOrdinal == 0:
	case d.GetSystem().GetVersion() != e.System.Version.text: // Otherwise each new version would start the count again.
		e.add("system_ordinal", indeterminate, "tries are counted for each version, and the profile does not pin the run's, %.100q", d.GetSystem().GetVersion())
	default:
		e.require("system_ordinal", 1 <= own && own <= e.MaxSystemOrdinal, try,
			fmt.Sprintf("%s, and the profile takes runs 1 to %d of one system", try, e.MaxSystemOrdinal))
	}
}
