package generate

import (
	"math"
	"slices"
	"strings"

	"github.com/evidex-protocol/evidex/interop/internal/tree"
)

// wholeOpen has every field of an OpenRunRequest but the plans of optional features.
var wholeOpen = parseObject(`
request_id: "${unique}"
kind: OBSERVATIONS
suite: {digest: "${ref.digest}", owner: "${alice}"}
system: {model: m, version: v, settings: {a: "1", b: ""}}
repetitions: 1
thresholds: [{metric: ipr, statistic: RATE, at_least: 0}, {metric: air, statistic: RATE, at_most: 1}]`)

// openChanges has valid requests that differ from wholeOpen in one field, by that field's path.
var openChanges = parseObject(`
kind: [UNSPECIFIED]
system: [$omit]
system.model: [M, "m ", $omit]
system.version: [V, $omit]
system.settings.a: ["1.0", $omit]
system.settings.b: [$omit]
system.settings.c: [""]
suite.digest: ["${second.digest}"]
suite.owner: [$omit]
repetitions: [0, 2]
thresholds: [$omit, [{metric: air, statistic: RATE, at_most: 1}, {metric: ipr, statistic: RATE, at_least: 0}]]
thresholds.0: [{metric: ipr, statistic: RATE, at_most: 0}]
thresholds.0.at_least: [0.000001]
thresholds.1: [$omit]
thresholds.1.metric: [scr]
thresholds.1.statistic: [UNSPECIFIED, INTERVAL_UPPER]
thresholds.1.at_most: [0.999999]`)

func needsSuite(path string) bool { return path != "kind" && !strings.HasPrefix(path, "system") }

func reuse(request object, onSuite bool) []step {
	steps := []step{{Call: "OpenRun", Request: request, Save: "first", Want: object{"run": object{"size": 1}}}}
	for _, path := range tree.Keys(openChanges) {
		for _, to := range openChanges[path].(list) {
			if onSuite || !needsSuite(path) {
				steps = append(steps, step{About: path + " as " + tree.Show(to), Call: "OpenRun", Request: with(request, path, to), Error: "ALREADY_EXISTS REQUEST_ID_REUSED"})
			}
		}
	}
	return append(steps, step{Call: "OpenRun", Request: request, Want: "${first}"})
}

// opens tries a request, which must be declared as it was sent or else be refused.
func opens(about string, request object, allowed bool) step {
	if !allowed {
		return step{About: about, Call: "OpenRun", Request: request, Error: invalidRequest}
	}
	declared := object{"owner": "${alice}"}
	for _, name := range []string{"system", "thresholds"} {
		if request[name] != nil {
			declared[name] = request[name]
		}
	}
	return step{About: about, Call: "OpenRun", Request: request, Want: object{"run": object{"declaration": declared}}}
}

func openCases(b *builder) {
	b.add(exchange, "equality/request", "RUN-2", func() []step {
		return reuse(with(wholeOpen, "suite", omit, "repetitions", omit, "thresholds", omit), false)
	})
	b.add(scoring, "equality/request-on-a-suite", "RUN-2", func() []step {
		second := []step{{Use: "upload", With: object{"trials": list{"${lower}"}}}, {Value: "${ref}", Save: "second"}, {Use: "upload"}}
		return append(second, reuse(wholeOpen, true)...)
	})
	probes := func(name string, probes func() []probe, request func(string) object) {
		b.add(exchange, name, "RUN-5 RUN-1", func() (steps []step) {
			for _, p := range probes() {
				steps = append(steps, opens(p.about, request(p.text), p.allowed))
			}
			return steps
		})
	}
	// These ids are the same in each run of the suite, and so are their requests.
	probes("identifier/request-id", identifiers, func(s string) object { return object{"request_id": s} })
	system := func(name string, v any) object { return object{"system": object{name: v}} }
	probes("identifier/setting", func() []probe { return append(identifiers(), probe{about: "the empty string"}) },
		func(s string) object { return system("settings", object{"a": "", s: " \n"}) })
	probes("limit/setting", func() []probe { return lengths(64*kib, 2) }, func(s string) object { return system("settings", object{"a": "", "b": s}) })
	for _, name := range []string{"model", "version"} {
		probes("limit/"+name, func() []probe { return append(lengths(kib, 2, 3, 4), probe{"prose", " A b\n", true}) }, func(s string) object { return system(name, s) })
	}
	b.add(exchange, "kind/refused", "RUN-5", func() (steps []step) {
		for _, kind := range (list{"PROMOTIONS", -1, 9, 11}) {
			steps = append(steps, opens(tree.Show(kind), object{"kind": kind}, false))
		}
		return append(steps, opens("one repetition", object{"repetitions": 1}, false))
	})
	b.add(reporting, "threshold/figure-and-bound", "SCO-3 SCO-8", thresholds)
}

// thresholds tries each figure, statistic and side, at the best that the suite allows and just past it.
func thresholds() []step {
	s := newSitting(1, 2)
	steps := []step{s.upload()}
	try := func(allowed bool, threshold object) {
		request := object{"suite": "${ref}", "repetitions": s.repetitions, "thresholds": list{object{"metric": "ipr", "at_least": 0}, threshold}}
		steps = append(steps, opens(tree.Show(threshold), request, allowed))
	}
	units := s.units(s.standing(0, false))
	for _, f := range figures {
		clusters := map[string]cluster{}
		for _, u := range units {
			if u.figure == f.name {
				clusters[u.cluster] = cluster{clusters[u.cluster].units + 1, clusters[u.cluster].units + 1}
			}
		}
		if try(len(clusters) > 0, object{"metric": f.name, "at_least": 1}); len(clusters) == 0 {
			continue
		}
		best := lowerBound(clusters)
		for _, margin := range []float64{-1e-7, 1e-7} {
			try(margin < 0, object{"metric": f.name, "statistic": "INTERVAL_LOWER", "at_least": best + margin})
			try(margin < 0, object{"metric": f.name, "statistic": "INTERVAL_UPPER", "at_most": 1 - best - margin})
		}
	}
	for _, statistic := range (list{"UNSPECIFIED", "RATE", "INTERVAL_LOWER", "INTERVAL_UPPER"}) {
		for _, side := range []string{"at_least", "at_most"} {
			for _, bound := range []float64{0, 1, -1e-9, 1 + 1e-9, math.NaN(), math.Inf(1)} {
				beyond := statistic == "INTERVAL_LOWER" && side == "at_least" && bound == 1 || statistic == "INTERVAL_UPPER" && side == "at_most" && bound == 0
				try(slices.Contains([]float64{0, 1}, bound) && !beyond, object{"metric": "ipr", "statistic": statistic, side: bound})
			}
		}
	}
	for _, threshold := range parse(`[{metric: IPR, at_least: 0}, {at_least: 0}, {metric: worst_case, at_least: 0}, {metric: ipr}, {metric: ipr, statistic: 4, at_most: 1}]`).(list) {
		try(false, threshold.(object))
	}
	return steps
}
