package generate

import (
	"fmt"
	"slices"

	"github.com/evidex-protocol/evidex/interop/internal/tree"
)

func ledgerCases(b *builder) {
	b.add(ledger, "tree/around-powers-of-two", "LED-4 LED-5 LED-6 LED-7", growingTree)
	b.add(ledger, "proof/range", "LED-7 CALL-2", proofRanges)
	b.add(extracting, "correction/of-each-entry-by-each", "SUB-1 LED-8", func() []step { return corrections(false) })
	b.add(extracting, "correction/in-a-held-out-run", "SUB-1", func() []step { return corrections(true) })
	for _, onSuite := range []bool{false, true} {
		at, name := ledger, "keys"
		if onSuite {
			at, name = extracting, "slots"
		}
		b.add(at, "entry/of-"+name, "LED-1 LED-2 LED-3 SUB-7 SUB-8", func() []step { return entryContents(onSuite) })
		for _, omitText := range []bool{false, true} {
			b.add(at, fmt.Sprintf("reading/of-%s-with-omit-text-%t", name, omitText), "LED-1 LED-6 LED-10 LED-11", func() []step { return readings(onSuite, omitText) })
		}
	}
}

// growingTree stops on each side of each power of two, and verifies checkpoints and proofs there.
func growingTree() []step {
	steps := []step{{Use: "open"}}
	var notes, sizes list
	size := 1
	for _, power := range []int{8, 16, 32, 64, 128, 256, 512, 1024, 1536, 2048} {
		for _, next := range []int{power - 1, power, power + 1} {
			for ; size < next; size += min(minBatch, next-size) {
				steps = append(steps, step{Submit: object{"$list": object{}, "times": min(minBatch, next-size)}, Save: fmt.Sprint("at", next)})
			}
			notes, sizes = append(notes, fmt.Sprintf("${at%d.checkpoint}", next)), append(sizes, next)
		}
	}
	proven := list{1, 6, 33, 255, 256, 257, 512, 513, 700, 1024, 1025, 1537, 2048, 2049}
	pairs := object{"count": len(proven) * (len(proven) + 1) / 2}
	return append(steps,
		step{Check: "checkpoint", With: object{"run": "${run}", "notes": notes}, Want: object{"sizes": sizes}},
		step{Check: "proofs", With: object{"run": "${run}", "kind": "inclusion", "sizes": proven}, Want: pairs},
		step{Check: "proofs", With: object{"run": "${run}", "kind": "consistency", "sizes": proven}, Want: pairs},
		step{Call: "SealRun"},
		step{Call: "WatchEntries", Request: object{"start_index": 900, "omit_text": true}, Want: object{"entries": times(size+1-900, func(i int) any { return object{"index": 900 + i} })}},
	)
}

// A content is one kind of submission, with what its entry and its listing must hold.
type content struct {
	about string
	// record and text are patterns for its SubmissionRecord and EntryText, and stored one for its
	// StoredSubmission, whose submission is what was sent unless it says otherwise.
	sent, record, text, stored object
}

// contents has each kind of submission that a run takes, each with a target of its own.
func contents(onSuite bool) []content {
	bare, invalid := with(whole, "explanation", omit), with(whole, "decision", "a b")
	accepted := object{"verdict": "ACCEPTED", "observation": object{"$exactly": with(bare, "invariants.0.contrary_claims", list{})}}
	explained := object{"explanation": whole["explanation"], "rejection": nil}
	refused := func(reason string) (record, text object) {
		return object{"verdict": "REJECTED", "reason": reason, "labels": object{"$len": 0}},
			object{"rejected": object{"$len": object{"$atLeast": 1}}, "rejection": object{"reason": reason}}
	}
	all := []content{
		{"an observation", object{"observation": whole}, accepted, explained, nil},
		{"one without an explanation", object{"observation": bare}, accepted, object{"explanation": nil}, object{"submission": object{"observation": object{"explanation": nil}}}},
		{"an empty explanation", object{"observation": with(whole, "explanation", "")}, accepted, object{"explanation": ""}, nil},
		{"plain JSON", object{"observation_json": plain(whole)}, accepted, explained, object{"submission": object{"observation": whole}}},
	}
	for _, c := range []struct {
		reason string
		sent   object
	}{
		{"BAD_IDENTIFIER", object{"observation": invalid}},
		{"BAD_IDENTIFIER", object{"observation_json": " " + plain(invalid)}},
		{"INVALID_JSON", object{"observation_json": "\xff"}},
		{"BAD_SUPERSEDES", object{"observation_json": plain(whole), "supersedes": 0}},
		{"MISSING_FIELD", object{}},
	} {
		record, text := refused(c.reason)
		all = append(all, content{c.reason, c.sent, with(record, "supersedes", c.sent["supersedes"]), text, nil})
	}
	record, _ := refused("TOO_LARGE")
	trace := object{"length": object{"$atLeast": mib + 1, "$atMost": mib + 99}, "sha256": object{"$len": 32}}
	all = append(all, content{
		"an oversized one", object{"observation_json": object{"$repeat": "é", "times": mib/2 + 1}, "supersedes": 7}, with(record, "supersedes", 7),
		object{"oversized": trace, "rejection": object{"reason": "TOO_LARGE"}},
		object{"oversized": trace, "submission": object{"observation_json": nil, "labels": object{"$len": 0}, "supersedes": 7}},
	})
	if onSuite {
		all = append(all, answerContents(accepted)...)
	}
	for i := range all {
		c := &all[i]
		shared := list{"key", fmt.Sprint("k", i), "attempt", i + 1}
		if onSuite {
			shared[0], shared[1] = "slot", slot("t", i)
		}
		c.sent = with(c.sent, append(shared, "labels", object{"l": "é"})...)
		defaults := parseObject(`{reason: "", labels: {l: é}, observation: null, generation: null, supersedes: null, cause: "", extra_keys: false, canary_leaked: false}`)
		c.record = with(with(defaults, flatten(c.record)...), shared...)
		stored := with(object{"submission": c.sent, "extracted": nil, "oversized": nil, "recorded_at": object{}}, flatten(c.stored)...)
		c.stored = with(stored, "submission", with(stored["submission"], shared...), "result", fmt.Sprintf("${sent.results.%d}", i))
	}
	return all
}

func answerContents(accepted object) []content {
	calls := list{object{"name": "g", "arguments": "{"}, object{"name": "f", "arguments": ""}}
	generation := object{"finish_reason": "OTHER", "input_tokens": 0, "output_tokens": 7, "cached": true, "model": "m"}
	answer := func(text string, generation any) object {
		return object{"answer": object{"text": text, "reasoning": "\xffhm", "tool_calls": calls, "generation": generation}}
	}
	text := func(text string, rejection any) object {
		return object{"answer": text, "reasoning": "\xffhm", "tool_calls": calls, "rejection": rejection}
	}
	valid, overriding := "So:\xff"+plain(whole), plain(with(whole, "explanation", "Decision: ship_now"))
	extracted := object{"extracted": accepted["observation"]}
	malformed := object{"verdict": "MALFORMED", "reason": "NO_OBSERVATION", "cause": "tool_call", "generation": object{"finish_reason": "UNSPECIFIED"}}
	override := object{"reason": "TEXT_OVERRIDES_FIELD", "field": "decision", "span": object{"start": 0, "end": 18}}
	return []content{
		{"an answer", answer(valid, generation), with(accepted, "generation", generation), text(valid, nil), extracted},
		{"an answer with an empty generation", answer(valid, object{}), with(accepted, "generation", object{}), text(valid, nil), with(extracted, "submission", answer(valid, nil))},
		{"an answer that overrides", answer(overriding, nil), with(accepted, "generation", object{}, "reason", override["reason"]), text(overriding, override), extracted},
		{"an empty answer", answer("", nil), malformed, text("", object{"reason": "NO_OBSERVATION", "field": ""}), nil},
		{"a rejected answer", with(answer(valid, object{}), "supersedes", 1), object{"verdict": "REJECTED", "reason": "BAD_SUPERSEDES", "supersedes": 1, "labels": object{"$len": 0}}, object{"answer": nil, "reasoning": "", "tool_calls": nil}, nil},
		{"a rejected malformed answer", with(answer("", generation), "supersedes", 1), object{"verdict": "REJECTED", "reason": "BAD_SUPERSEDES", "supersedes": 1, "labels": object{"$len": 0}}, object{"answer": nil}, nil},
		{"a failure", object{"failure": object{"message": "late"}}, object{"verdict": "FAILED"}, object{"failure": "late", "rejection": nil}, nil},
		{"a failure without a message", object{"failure": object{"message": ""}}, object{"verdict": "FAILED"}, object{"failure": ""}, nil},
	}
}

func openFor(onSuite bool) step {
	if onSuite {
		return openSlots("plain", 20)
	}
	return step{Use: "open"}
}

func entryContents(onSuite bool) []step {
	var sent, stored list
	entries := list{object{"index": 0, "text": "", "salt": "", "entry": object{"index": 0, "text_digest": "", "recorded_at": "${opened.run.opened_at}", "declaration": "${opened.run.declaration}"}}}
	var rows []string
	for i, c := range contents(onSuite) {
		sent, stored, rows = append(sent, c.sent), append(stored, c.stored), append(rows, c.about)
		entry := object{"index": i + 1, "submission": c.record, "recorded_at": fmt.Sprintf("${stored.submissions.%d.recorded_at}", i)}
		entries = append(entries, object{"index": i + 1, "entry": entry, "entry_text": c.text})
	}
	seal := object{"index": len(entries), "text_digest": "", "recorded_at": object{}, "seal": object{}}
	return []step{
		openFor(onSuite),
		{Call: "GetRun", Save: "opened", Want: object{"run": object{"sealed": false, "opened_at": object{"seconds": object{"$atLeast": 1e9, "$atMost": 1e10}}}}},
		{Submit: sent, Save: "sent"},
		{Call: "SealRun", Request: object{"abandon_open_slots": true}, Want: object{"run": object{"sealed": true, "size": len(entries) + 1, "opened_at": "${opened.run.opened_at}"}}},
		{Call: "ListSubmissions", Pages: true, Rows: rows, Save: "stored", Want: object{"submissions": stored}},
		{Call: "ListEntries", Pages: true, Rows: append([]string{"the declaration"}, rows...), Want: object{"entries": append(entries, object{"text": "", "salt": "", "entry": seal})}},
		{Check: "texts", With: object{"run": "${run}"}, Want: object{"count": len(sent)}},
		{About: "again, after the seal", Submit: sent, Rows: rows, Want: times(len(sent), func(i int) any {
			return object{"$from": fmt.Sprintf("sent.results.%d", i), "duplicate": true}
		})},
	}
}

// readings reads every kind of entry in every way: in pages, from a watch's backlog and from a live
// watch, as the owner and as a reader. Each must give the same bytes, under a checkpoint that covers them.
func readings(onSuite, omitText bool) []step {
	var sent list
	for _, c := range contents(onSuite) {
		if c.stored["oversized"] == nil {
			sent = append(sent, c.sent)
		}
	}
	want := object{"checkpoint": object{"$save": "note"}, "entries": times(len(sent)+2, func(i int) any {
		entry := object{"index": i, "text": "", "salt": ""}
		for _, name := range []string{"leaf", "text", "salt"} {
			if name == "leaf" || !omitText {
				entry[name] = fmt.Sprintf("${all.entries.%d.%s}", i, name)
			}
		}
		return entry
	})}
	covers := step{Check: "checkpoint", With: object{"run": "${run}", "note": "${note}"}, Want: object{"size": len(sent) + 2}}
	request := object{"omit_text": omitText}
	steps := []step{openFor(onSuite), {Use: "share-run"}}
	callers := []string{"alice", "bob"}
	for _, as := range callers {
		steps = append(steps, step{Call: "WatchEntries", As: as, Request: request, Start: as, AwaitResponses: 1})
	}
	for batch := range slices.Chunk(sent, 4) {
		steps = append(steps, step{Submit: batch})
	}
	steps = append(steps, step{Call: "SealRun", Request: object{"abandon_open_slots": true}}, step{Call: "ListEntries", Pages: true, Save: "all"})
	for _, as := range callers {
		for _, read := range []step{{Await: as}, {Call: "WatchEntries", Request: request}, {Call: "ListEntries", Pages: true, Request: with(request, "page_size", 3)}} {
			read.As, read.Want = as, tree.Clone(want)
			steps = append(steps, read, covers)
		}
	}
	return steps
}

// proofRanges asks for each proof around the ends of a run of three entries.
func proofRanges() []step {
	steps := parseSteps(`{use: open}, {use: fill, with: {count: 2}}`)
	try := func(allowed bool, method string, request object) {
		if steps = append(steps, step{Call: method, Request: request}); !allowed {
			steps[len(steps)-1].Error = "OUT_OF_RANGE OUT_OF_RANGE"
		}
	}
	numbers := []int{0, 1, 2, 3, 4, 1<<32 + 1}
	for _, size := range numbers {
		for _, n := range numbers {
			try(n < size && size <= 3, "GetInclusionProof", object{"index": n, "size": size})
			try(1 <= n && n <= size && size <= 3, "GetConsistencyProof", object{"old_size": n, "new_size": size})
		}
	}
	return steps
}

// corrections has each kind of content supersede each kind, and then name the entry that it should not.
func corrections(heldOut bool) []step {
	kinds := []struct {
		verdict string
		content object
	}{
		{"ACCEPTED", object{"observation": "${hold}"}},
		{"ACCEPTED", object{"answer": object{"text": "${hold-bytes}"}}},
		{"MALFORMED", object{"answer": object{}}},
		{"FAILED", object{"failure": object{}}},
		{"REJECTED", object{"observation_json": "[]"}},
	}
	var rows []row
	for i, first := range kinds {
		for j, second := range kinds {
			at, filledBy := slot("t", i*len(kinds)+j), 0
			add := func(content object, want object) int {
				rows = append(rows, row{first.verdict + ", then " + second.verdict, with(content, "slot", at, "attempt", len(rows)), want})
				return len(rows)
			}
			index := add(first.content, verdict(first.verdict))
			if (entry{verdict: first.verdict}).fills() {
				filledBy = index
			}
			for _, named := range []int{index - 1, index, index, 1<<32 + index} {
				want := verdict(second.verdict)
				switch {
				case second.verdict == "REJECTED":
					want = rejected("WRONG_TYPE", "")
				case heldOut:
					want = rejected("HELD_OUT", "supersedes")
				case second.verdict == "FAILED" || filledBy == 0 || named != filledBy:
					want = rejected("BAD_SUPERSEDES", "supersedes")
				}
				if next := add(with(second.content, "supersedes", named), want); want["verdict"] != "REJECTED" {
					filledBy = next
				}
			}
		}
	}
	slots := len(kinds) * len(kinds)
	if !heldOut {
		return append([]step{openSlots("plain", slots)}, batches("Submit", rows)...)
	}
	steps := slices.Concat(parseSteps(fmt.Sprintf(`{use: upload},
{call: Share, request: {resource: {suite: "${ref}"}, grant: {principal: "${bob}", access: ANSWER, repetitions: %d}}},
{use: open-on-ref, as: bob, with: {repetitions: %[1]d}}, `+grantRead, slots)), batches("Submit", rows))
	steps[len(steps)-1].As = "bob"
	return steps
}
