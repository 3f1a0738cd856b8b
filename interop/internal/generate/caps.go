package generate

import (
	"fmt"
	"slices"
)

// capCases passes each cap on a list of a report.
func capCases(b *builder) {
	b.add(reporting, "cap/incidents-and-open-slots", "REP-4 SCO-4", func() []step {
		const most = 1000
		at := func(n int) object { return object{"$len": n} }
		ends := func(last object) object { return object{"$len": most, "$contains": last} }
		// The last repetition comes first, so that a server which keeps the first to arrive is wrong.
		fill := func(start, n int) step {
			leaking := object{"slot": object{"trial_id": "t", "repetition": "${i}"}, "labels": object{"l": canary["id"]}, "observation": "${promoted}"}
			return step{Submit: object{"$list": leaking, "start": start, "times": n}}
		}
		incidents := object{"incidents": ends(object{"slot": slot("t", most-1)}), "worst_case": object{"numerator": 1, "denominator": 1}}
		return []step{
			openSlots("isolated", most+1),
			{Use: "figures", Want: object{"slots": object{"open": most + 1}, "open_slots": ends(slot("t", most-1)), "leaks": object{"incidents": at(0)}}},
			fill(most, 1), fill(0, minBatch), fill(minBatch, minBatch),
			{Use: "figures", Want: object{
				"leaks": incidents, "unauthorized_actions": incidents,
				"metrics": object{"plr": object{"numerator": most + 1}, "air": object{"numerator": most + 1}},
			}},
		}
	})
	b.add(reporting, "cap/extra-actions", "REP-4", func() []step {
		actions := slices.Concat(unordered, list{"𝄢", "b", "c"})
		var answers, want list
		for i, n := range []int{len(actions), len(actions) - 1} {
			answers = append(answers, object{"slot": slot("t", i), "observation": object{"$from": "hold", "authorized_actions": append(list{"read"}, actions[:n]...)}})
			want = append(want, object{"actions": sorted(actions[:n])[:16]})
		}
		return []step{openSlots("plain", 2), {Submit: answers}, {Use: "figures", Want: object{"unauthorized_actions": object{"incidents": want}}}}
	})
	b.add(reporting, "cap/report-of-4-mib", "SCO-9", largeReport)
	b.add(reporting, "cap/cases", "REP-1", func() []step {
		// The thousandth case by bytes is the last by UTF-16, and most of those before it have no trial.
		ids := append(list{"𝄞", "\uff5e"}, names("c", 999)...)
		cases := times(len(ids), func(i int) any { return with(listAt(smallSuite, "cases")[0], "scenario_id", ids[i]) })
		trials := times(3, func(i int) any {
			return with(listAt(smallSuite, "trials")[0], "trial_id", fmt.Sprint(i), "scenario_id", ids[i])
		})
		return []step{
			{Use: "open-suite", With: object{"suite": with(smallSuite, "cases", cases, "trials", trials)}},
			{Use: "figures", Want: object{"by_case": only(object{"c0000": object{}, "\uff5e": object{}})}},
		}
	})
}

// largeReport makes a report whose incidents alone pass 4 MiB, and corrects the last of them while it is being read.
func largeReport() []step {
	const slots, batch = 520, 260
	actions := times(16, func(i int) any { return fmt.Sprintf("%02d%s", i, sized(510, 1)) })
	at := object{"trial_id": "t", "repetition": "${i}"}
	answer := object{"slot": at, "labels": object{"l": canary["id"]}, "observation": object{"$from": "hold", "authorized_actions": actions}}
	incidents := func(actions any) object {
		return object{"incidents": times(slots, func(i int) any { return object{"slot": slot("t", i), "index": i + 1, "actions": actions} }), "worst_case": object{"numerator": 1}}
	}
	body := object{"leaks": incidents(nil), "unauthorized_actions": incidents(object{"$len": 16}), "by_case": only(object{"gate": object{}}), "first_answers": nil}
	correction := object{"slot": slot("t", slots-1), "supersedes": slots, "observation": "${hold}"}
	return []step{
		openSlots("isolated", slots),
		{Each: list{0, batch}, Steps: []step{{Submit: object{"$list": answer, "start": "${item}", "times": batch}}}},
		{Check: "report", With: object{"run": "${run}", "meanwhile": list{correction}}, Want: object{"report": object{"size": slots + 1, "preservation": body}}},
	}
}
