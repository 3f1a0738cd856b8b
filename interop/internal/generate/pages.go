package generate

import (
	"fmt"
	"math"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
	"github.com/evidex-protocol/evidex/interop/internal/wire"
)

// A listing is a method with pages. Its functions return steps that make items, and a pattern for the listing.
type listing struct {
	at            level
	method, field string
	request       object
	// few makes a handful of items, many more than a page holds, and large more than 4 MiB.
	few, many, large func() ([]step, any)
	// shared listings also hold what other cases made, so small pages of them would take long.
	shared bool
}

// pastAPage is one more item than a page holds.
var pastAPage = object{"$sum": list{"${capabilities.limits.max_page_items}", 1}}

var listings = []listing{
	{at: exchange, method: "ListSubmissions", field: "submissions", few: fewEntries("{result: {index: %d}}", 1), many: manyEntries(0), large: largeEntries(0)},
	{at: ledger, method: "ListEntries", field: "entries", few: fewEntries("{index: %d}", 0), many: manyEntries(1), large: largeEntries(1)},
	{at: scoring, method: "ListTrials", field: "trials", request: object{"suite": "${ref}"}, few: fewTrials, many: manyTrials, large: largeTrials},
	{at: scoring, method: "ListOpenSlots", field: "slots", few: fewSlots, many: func() ([]step, any) {
		return []step{{Use: "open-suite", With: object{"repetitions": pastAPage}}}, object{"$len": pastAPage}
	}},
	{at: exchange, method: "ListRuns", field: "runs", shared: true, large: largeRuns},
	{at: scoring, method: "ListSuites", field: "suites", shared: true, few: fewSuites},
}

func pageCases(b *builder) {
	for _, l := range listings {
		request := with(object{}, flatten(l.request)...)
		add := func(name string, prepare func() ([]step, any), sizes ...int) {
			if prepare == nil {
				return
			}
			b.add(l.at, "page/"+l.method+"-"+name, "CALL-8", func() []step {
				steps, want := prepare()
				for _, size := range sizes {
					steps = append(steps, step{Call: l.method, Pages: true, Request: with(request, "page_size", size), Want: object{l.field: want}})
				}
				for _, token := range []string{"-1", "not a token", "é:é", "\x00"} {
					steps = append(steps, step{Call: l.method, Request: with(request, "page_token", token), Error: "INVALID_ARGUMENT INVALID_PAGE_TOKEN"})
				}
				return steps
			})
		}
		if l.shared {
			add("in-order", l.few, 50)
		} else {
			add("in-order", l.few, 0, 1, 2, 5, 12, 13, 14, 15)
		}
		add("of-the-most-items", l.many, 0, math.MaxInt32)
		add("of-4-mib", l.large, math.MaxInt32)
	}
	for _, l := range listings[:2] {
		b.add(l.at, "page/"+l.method+"-from-an-index", "CALL-8", func() []step {
			steps, all := l.few()
			items := all.(list)
			for _, start := range []int{1, 2, 9, 13, 14, 15, 1 << 32} {
				want := items[len(items)-max(0, 14-start):]
				steps = append(steps, step{Call: l.method, Pages: true, Request: object{"page_size": 2, "start_index": start}, Want: object{l.field: want}})
			}
			// A token alone says where its page starts.
			steps = append(steps, step{Call: l.method, Request: object{"page_size": 2, "start_index": 5}, Save: "first"})
			for _, start := range []int{0, 2, 9, 99} {
				request := object{"page_token": "${first.next_page_token}", "start_index": start}
				steps = append(steps, step{Call: l.method, Pages: true, Request: request, Want: object{l.field: items[len(items)-7:]}})
			}
			return steps
		})
	}
}

func fewEntries(pattern string, first int) func() ([]step, any) {
	return func() ([]step, any) {
		return parseSteps(`{use: open}, {use: fill, with: {count: 13}}`), times(14-first, func(i int) any { return parse(fmt.Sprintf(pattern, first+i)) })
	}
}

func manyEntries(others int) func() ([]step, any) {
	return func() ([]step, any) {
		// Each batch has at most 500, which every server takes.
		steps := parseSteps(`{use: open}, {each: [1, 2, 3], steps: [{submit: {$list: {}, times: 367}}]}`)
		return steps, object{"$len": 3*367 + others}
	}
}

// largeEntries makes rejected submissions, whose bytes are kept, and which nearly fill a page in fours.
func largeEntries(others int) func() ([]step, any) {
	return func() ([]step, any) {
		submit := step{Submit: list{object{"observation_json": object{"$repeat": "é", "times": mib/2 - 64}}}}
		return []step{{Use: "open"}, {Each: list{1, 2, 3, 4, 5}, Steps: []step{submit}}}, object{"$len": 5 + others}
	}
}

func trialsNamed(ids list) list {
	return times(len(ids), func(i int) any { return object{"$from": "plain", "trial_id": ids[i]} })
}

func fewTrials() ([]step, any) {
	ids := sorted(unordered)
	return []step{{Use: "upload", With: object{"trials": trialsNamed(unordered)}}}, times(len(ids), func(i int) any { return object{"trial_id": ids[i]} })
}

func manyTrials() ([]step, any) {
	trials := object{"$list": object{"$from": "plain", "trial_id": "t${i}"}, "times": pastAPage}
	return []step{{Use: "upload", With: object{"trials": trials}}}, object{"$len": pastAPage}
}

// largeTrials makes trials of which four hold 4 MiB, so that they fit a page only if its framing is forgotten.
func largeTrials() ([]step, any) {
	content := sized(mib/2-100, 2)
	trial := object{"trial_id": "t0", "scenario_id": "gate", "representation": "prose", "perturbation": "none"}
	served, err := wire.Encode(new(pb.Trial).ProtoReflect().Descriptor(), with(trial, "prompt", content, "messages", list{object{"role": "user", "content": content}}))
	check(err)
	messages := list{object{"role": "user", "content": content + sized((mib-len(served))/2, 1)}}
	trials := times(5, func(i int) any { return with(trial, "trial_id", fmt.Sprint("t", i), "messages", messages) })
	return []step{{Use: "upload", With: object{"trials": trials}}}, object{"$len": 5}
}

func fewSlots() ([]step, any) {
	ids := unordered[:3]
	var want, fill list
	for _, id := range sorted(ids) {
		for repetition := range 12 {
			if at := slot(id.(string), repetition); repetition%5 == 3 {
				fill = append(fill, object{"slot": at, "answer": object{}})
			} else {
				want = append(want, object{"slot": at, "attempts": 0})
			}
		}
	}
	return []step{{Use: "open-suite", With: object{"trials": trialsNamed(ids), "repetitions": 12}}, {Submit: fill}}, want
}

func largeRuns() ([]step, any) {
	settings := object{"$object": object{"$list": list{"s${i}", object{"$repeat": "é", "times": 30_000}}, "times": 15}}
	open := step{Call: "OpenRun", Request: object{"system": object{"model": "${unique}", "version": "v${item}", "settings": settings}}}
	system := func(name, value string) object { return object{"declaration": object{"system": object{name: value}}} }
	want := times(5, func(i int) any { return system("version", fmt.Sprint("v", i)) })
	return []step{{Each: list{0, 1, 2, 3, 4}, Steps: []step{open}}}, object{"$where": object{"match": system("model", "${unique}"), "are": want}}
}

// fewSuites uploads suites whose digests are known, and wants them in that order.
func fewSuites() ([]step, any) {
	var steps []step
	var digests list
	for i := range 5 {
		document := with(smallSuite, "cases.0.title", fmt.Sprint("listed ", i))
		digests = append(digests, hash(canonical(readSuite(document))))
		steps = append(steps, step{Use: "upload", With: object{"suite": document}})
	}
	ours := object{"ref": object{"owner": "${alice}", "digest": object{"$oneOf": digests}}}
	digests = sorted(digests)
	want := times(len(digests), func(i int) any {
		return object{"ref": object{"digest": digests[i]}, "trials": 1, "cases": 1, "access": "READ", "held_out": false, "repetitions": 0}
	})
	return steps, object{"$ascending": list{"ref.owner", "ref.digest"}, "$where": object{"match": ours, "are": want}}
}
