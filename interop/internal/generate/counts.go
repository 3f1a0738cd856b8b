package generate

import "fmt"

// countCases tries which earlier runs each count takes in: a grant's cap, `ordinal` and `system_ordinal`.
func countCases(b *builder) {
	const (
		model    = `system: {model: m, version: v}`
		bobOpens = `{call: OpenRun, as: bob, request: {suite: "${ref}", ` + model + `}, want: {run: {declaration: {run_id: {$save: run}}}}}`
		capped   = `{call: Share, request: {resource: {suite: "${ref}"}, grant: {principal: "${bob}", access: ANSWER, max_runs: %d}}}`
	)
	b.add(scoring, "grant/repetitions-and-what-it-shows", "SHR-9 SHR-5", grantedRepetitions)
	bobWith := func(system string) string {
		return grantAnswer + `, {call: OpenRun, as: bob, request: {suite: "${ref}", system: ` + system + `}}`
	}
	for _, earlier := range []struct {
		name, steps string
		// Each is 1 if the earlier run counts toward it.
		cap, ordinal, system int
	}{
		{"held-out", grantAnswer + ", " + bobOpens, 1, 1, 1},
		{"opened-as-a-reader", grantRead + ", " + bobOpens, 1, 1, 1},
		{"under-an-ended-grant", grantAnswer + ", " + bobOpens + ", " + unshareSuite, 1, 1, 1},
		{"sealed", grantAnswer + ", " + bobOpens + `, {call: SealRun, as: bob, request: {abandon_open_slots: true}}`, 1, 1, 1},
		{"opened-by-digest", grantRead + `, {call: OpenRun, as: bob, request: {suite: {digest: "${ref.digest}"}, repetitions: 3, ` + model + `}}`, 1, 1, 1},
		{"with-other-settings", bobWith(`{model: m, version: v, settings: {a: b}}`), 1, 1, 1},
		{"of-another-model", bobWith(`{model: M, version: v}`), 1, 1, 0},
		{"of-another-version", bobWith(`{model: m}`), 1, 1, 0},
		{"of-the-same-letters", bobWith(`{model: mv}`), 1, 1, 0},
		{"on-a-copy", `{each: [1], steps: [{use: upload, as: bob}, ` + bobOpens + `]}`, 0, 1, 1},
		{"on-another-suite", `{each: [1], steps: [{use: upload, with: {trials: ["${lower}"]}}, ` + grantAnswer + ", " + bobOpens + `]}`, 0, 0, 0},
		{"of-the-suites-owner", `{call: OpenRun, request: {suite: "${ref}", ` + model + `}, want: {run: {declaration: {run_id: {$save: run}}}}}, {use: share-run}`, 0, 0, 0},
		{"refused", grantAnswer + `, {call: OpenRun, as: bob, request: {suite: "${ref}", repetitions: 2, ` + model + `}, error: ` + heldOut + `}`, 0, 0, 0},
	} {
		b.add(reporting, "count/after-a-run-"+earlier.name, "SHR-8 SCO-2 RUN-2", func() []step {
			request := parseObject(`{request_id: "${unique}", suite: "${ref}", ` + model + `}`)
			declared := object{"ordinal": earlier.ordinal + 1, "system_ordinal": earlier.system + 1, "held_out": true, "repetitions": 1, "suite": "${ref}"}
			last := step{Call: "OpenRun", As: "bob", Request: request, Want: object{"run": object{"declaration": declared}}}
			steps := append(parseSteps(`{use: upload}, `+earlier.steps+", "+fmt.Sprintf(capped, earlier.cap+1)), last,
				step{Call: "OpenRun", As: "bob", Request: object{"suite": "${ref}"}, Error: "PERMISSION_DENIED RUN_CAP_REACHED"}, last)
			// A retry gets its run even when the grant has ended.
			return append(append(steps, parseSteps(unshareSuite)...), last)
		})
	}
}

// grantedRepetitions replaces one grant by another, and asks after each what every call says of the suite.
func grantedRepetitions() []step {
	steps := []step{{Use: "upload"}}
	shown := func(as string, info object) {
		info = with(info, "ref", "${ref}", "trials", 1)
		listed := object{"$where": object{"match": object{"ref": "${ref}"}, "are": list{info}}}
		steps = append(steps,
			step{Call: "GetSuite", As: as, Request: object{"suite": "${ref}"}, Want: object{"suite": info}},
			step{Call: "ListSuites", As: as, Pages: true, Want: object{"suites": listed}})
		if as == "alice" {
			steps = append(steps, step{Use: "upload", Want: object{"suite": info}})
		}
	}
	share := func(principal, access string, repetitions int) {
		grant := object{"principal": principal, "access": access, "repetitions": repetitions}
		steps = append(steps, step{Call: "Share", Request: object{"resource": object{"suite": "${ref}"}, "grant": grant}})
	}
	reader := func(heldOut bool) object {
		return object{"access": "READ", "cases": 1, "repetitions": 0, "held_out": heldOut}
	}
	for _, granted := range []int{2, 0, 1} {
		share("${bob}", "ANSWER", granted)
		shown("bob", object{"access": "ANSWER", "cases": 0, "repetitions": max(1, granted), "held_out": true})
		for asked := range 4 {
			s := step{Call: "OpenRun", As: "bob", Request: object{"suite": "${ref}", "repetitions": asked}, Error: heldOut}
			if max(1, asked) == max(1, granted) {
				s.Error, s.Want = nil, object{"run": object{"declaration": object{"repetitions": max(1, asked), "held_out": true}}}
			}
			steps = append(steps, s)
		}
	}
	share("someone", "ANSWER", 3)
	share("${bob}", "READ", 0)
	shown("bob", reader(true))
	shown("alice", reader(true))
	steps = append(steps, step{Call: "Unshare", Request: object{"resource": object{"suite": "${ref}"}, "principal": "someone"}})
	shown("bob", reader(false))
	return steps
}
