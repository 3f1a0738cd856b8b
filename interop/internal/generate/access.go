package generate

import (
	"slices"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"

	"github.com/evidex-protocol/evidex/interop/internal/tree"
)

// services has the level of each service that a server has. AdmissionService is a system's.
var services = map[protoreflect.Name]level{
	"ExchangeService": exchange, "LedgerService": ledger, "ScoringService": scoring,
	"PromotionService": {name: "promotion"}, "TransferService": {name: "transfer"},
}

func allMethods() (methods []protoreflect.MethodDescriptor) {
	for file := range func(yield func(protoreflect.FileDescriptor) bool) {
		protoregistry.GlobalFiles.RangeFilesByPackage("evidex.v1", yield)
	} {
		for i := range file.Services().Len() {
			service := file.Services().Get(i)
			for j := range service.Methods().Len() {
				methods = append(methods, service.Methods().Get(j))
			}
		}
	}
	slices.SortFunc(methods, func(a, b protoreflect.MethodDescriptor) int {
		return strings.Compare(string(a.Name()), string(b.Name()))
	})
	return methods
}

// A use is a call on a run or a suite.
type use struct {
	method, request string
	// reserved calls are the owner's, and revealing ones are denied to whom a suite is held out from.
	reserved, revealing bool
}

var runUses = []use{
	{method: "GetRun"},
	{method: "ListSubmissions"},
	{method: "GetCheckpoint"},
	{method: "ListEntries", revealing: true},
	{method: "WatchEntries", revealing: true},
	{method: "GetInclusionProof", request: "size: 2"},
	{method: "GetConsistencyProof", request: "old_size: 1, new_size: 2"},
	{method: "ListOpenSlots"},
	{method: "GetReport"},
	{method: "Submit", request: `submissions: [{slot: "${t}", observation: "${hold}"}]`, reserved: true},
	{method: "SealRun", reserved: true},
	{method: "ListGrants", request: `resource: {run_id: "${run}"}`, reserved: true},
	{method: "Unshare", request: `resource: {run_id: "${run}"}, principal: someone`, reserved: true},
	{method: "Share", request: `resource: {run_id: "${run}"}, grant: {principal: someone, access: READ}`, reserved: true, revealing: true},
}

var suiteUses = []use{
	{method: "GetSuite", request: `suite: "${named}"`},
	{method: "ListTrials", request: `suite: "${named}"`},
	{method: "OpenRun", request: `suite: "${named}"`},
	{method: "DownloadSuite", request: `suite: "${named}"`, revealing: true},
	{method: "ListGrants", request: `resource: {suite: "${named}"}`, reserved: true},
	{method: "Unshare", request: `resource: {suite: "${named}"}, principal: someone`, reserved: true},
	{method: "Share", request: `resource: {suite: "${named}"}, grant: {principal: someone, access: READ}`, reserved: true},
}

// An access is how bob stands to a run or suite, and the steps that bring that about.
type access struct {
	name, setup string
	// fails has the error of a plain call, a reserved one and a revealing one. Nil is success.
	fails [3]any
}

const (
	notOwner      = "PERMISSION_DENIED NOT_OWNER"
	heldOut       = "PERMISSION_DENIED HELD_OUT"
	runNotFound   = "NOT_FOUND RUN_NOT_FOUND"
	suiteNotFound = "NOT_FOUND SUITE_NOT_FOUND"

	finish        = `{submit: [{slot: "${t}", observation: "${hold}"}]}, {call: SealRun}`
	aliceRun      = `{use: open-suite}, ` + finish
	grantRead     = `{use: grant-suite, with: {access: READ}}`
	grantAnswer   = `{use: grant-suite, with: {access: ANSWER}}`
	unshareSuite  = `{call: Unshare, request: {resource: {suite: "${ref}"}, principal: "${bob}"}}`
	bobRun        = `{use: open-held-out}, {submit: [{slot: "${t}", observation: "${hold}"}], as: bob}, {call: SealRun, as: bob}`
	bobSuite      = `{use: upload, as: bob}, {call: Share, as: bob, request: {resource: {suite: "${ref}"}, grant: {principal: "${alice}", access: `
	aliceOnBobs   = `}}}, {use: open-on-ref}, ` + finish
	aliceUnshared = `{call: Unshare, as: bob, request: {resource: {suite: "${ref}"}, principal: "${alice}"}}`
)

var (
	noRun, noSuite = [3]any{runNotFound, runNotFound, runNotFound}, [3]any{suiteNotFound, suiteNotFound, suiteNotFound}
	reads          = [3]any{nil, notOwner, nil}

	runAccesses = []access{
		{"stranger", aliceRun, noRun},
		{"reader", aliceRun + `, {use: share-run}`, reads},
		{"former-reader", aliceRun + `, {use: share-run}, {use: share-run}, {use: unshare-run}`, noRun},
		{"reader-of-the-suite", aliceRun + ", " + grantRead, noRun},
		{"owner-of-the-suite", bobSuite + "READ" + aliceOnBobs, noRun},
		{"owner-of-a-copy", bobSuite + "READ}}}, {use: upload}, {use: open-on-ref}, " + finish, noRun},
		{"holder-of-the-suite", bobSuite + "ANSWER" + aliceOnBobs, reads},
		{"holder-after-the-grant", bobSuite + "ANSWER" + aliceOnBobs + ", " + aliceUnshared, reads},
		{"held-out-owner", bobRun, [3]any{2: heldOut}},
		{"held-out-owner-after-the-grant", bobRun + ", " + unshareSuite, [3]any{2: heldOut}},
		{"held-out-owner-who-now-reads", bobRun + ", " + grantRead, [3]any{2: heldOut}},
		{"owner-who-now-only-answers", `{use: upload}, ` + grantRead + `, {use: open-on-ref, as: bob}, ` + grantAnswer +
			`, {submit: [{slot: "${t}", observation: "${hold}"}], as: bob}, {call: SealRun, as: bob}`, [3]any{}},
	}
	suiteAccesses = []access{
		{"stranger", `{use: upload}`, noSuite},
		{"reader", `{use: upload}, ` + grantAnswer + ", " + grantRead, reads},
		{"answerer", `{use: upload}, ` + grantRead + ", " + grantAnswer + `, {use: upload}`, [3]any{nil, notOwner, heldOut}},
		{"former-reader", `{use: upload}, ` + grantRead + `, {use: open-on-ref, as: bob}, ` + unshareSuite, noSuite},
		{"reader-of-a-run", aliceRun + `, {use: share-run}`, noSuite},
	}
)

func (a access) try(uses []use) (steps []step) {
	for _, u := range uses {
		s := step{Call: u.method, As: "bob", Request: parse("{" + u.request + "}"), Error: a.fails[0]}
		if u.reserved && a.fails[1] != nil {
			s.Error = a.fails[1]
		} else if u.revealing {
			s.Error = a.fails[2]
		}
		steps = append(steps, s)
	}
	return steps
}

// listed checks whether bob's listing has the item.
func (a access) listed(method, field string, item object) step {
	want := object{"$where": object{"match": item, "are": object{"$len": 1}}}
	if a.fails[0] != nil {
		want = object{"$not": object{"$contains": item}}
	}
	return step{Call: method, As: "bob", Pages: true, Want: object{field: want}}
}

func accessCases(b *builder) {
	for _, method := range allMethods() {
		at, served := services[method.Parent().Name()]
		if !served {
			continue
		}
		b.add(at, "method/"+string(method.Name())+"-needs-a-token", "CALL-1", func() (steps []step) {
			for _, as := range []string{"nobody", "impostor"} {
				steps = append(steps, step{Call: string(method.Name()), As: as, Request: list{object{}}, Error: "UNAUTHENTICATED UNAUTHENTICATED"})
			}
			return steps
		})
	}
	const requires = "CALL-3 SHR-1 SHR-2 SHR-4 "
	for _, a := range runAccesses {
		b.add(scoring, "access/run-for-"+a.name, requires+"SHR-6 RUN-4", func() []step {
			return slices.Concat(parseSteps(a.setup), a.try(runUses), []step{a.listed("ListRuns", "runs", object{"declaration": object{"run_id": "${run}"}})})
		})
	}
	// Not-found comes before whatever else would refuse the call: no suite, open slots, or a range.
	outOfRange := []use{
		{method: "GetReport", request: "size: 99"}, {method: "WatchEntries", request: "start_index: 99"},
		{method: "GetInclusionProof", request: "size: 99"}, {method: "GetConsistencyProof", request: "new_size: 99"},
	}
	for _, run := range [][2]string{{"without-a-suite", "open"}, {"with-open-slots", "open-suite"}} {
		name, setup := run[0], run[1]
		b.add(scoring, "access/run-"+name+"-for-stranger", "CALL-3 CALL-2", func() []step {
			return append([]step{{Use: setup}}, access{fails: noRun}.try(slices.Concat(runUses, outOfRange))...)
		})
	}
	for _, a := range suiteAccesses {
		b.add(scoring, "access/suite-for-"+a.name, requires+"SHR-5", func() []step {
			steps := parseSteps(a.setup)
			for _, named := range (list{"${ref}", object{"digest": "${ref.digest}"}}) {
				steps = append(append(steps, step{Value: named, Save: "named"}), a.try(suiteUses)...)
			}
			return append(steps, a.listed("ListSuites", "suites", object{"ref": "${ref}"}))
		})
	}
	b.add(ledger, "grant/on-a-run", "SHR-3", func() []step { return grants("open", object{"run_id": "${run}"}) })
	b.add(scoring, "grant/on-a-suite", "SHR-3", func() []step { return grants("upload", object{"suite": "${ref}"}) })
}

// grants tries each kind of principal and access on a resource, and lists those that were taken.
func grants(setup string, resource object) []step {
	steps := []step{{Use: setup}}
	taken := map[string]any{}
	try := func(allowed bool, grant object) {
		s := step{About: tree.Show(grant), Call: "Share", Request: object{"resource": resource, "grant": grant}, Error: invalidRequest}
		if allowed {
			s.Error, taken[stringAt(grant, "principal")] = nil, with(object{"max_runs": 0, "repetitions": 0}, flatten(grant)...)
		}
		steps = append(steps, s)
	}
	for _, name := range []string{"z", "a.b_c@d-e", "Z", "9", "10", "a", sized(64, 1)} {
		try(true, object{"principal": name, "access": "READ"})
	}
	for _, name := range []string{"", ".a", "_a", "@a", "-a", "a b", "a\n", "a/b", "a+b", "a:b", "é", "aé", "a٣", sized(65, 1), "${alice}"} {
		try(false, object{"principal": name, "access": "READ"})
	}
	for _, access := range (list{"ANSWER", "READ", "UNSPECIFIED", 3, -1}) {
		for _, extra := range []string{"max_runs", "repetitions", ""} {
			grant := object{"principal": "p" + extra, "access": access}
			if extra != "" {
				grant[extra] = 2
			}
			try(access == "ANSWER" && resource["suite"] != nil || access == "READ" && extra == "", grant)
		}
	}
	steps = append(steps, step{Call: "Unshare", Request: object{"resource": resource, "principal": "z"}})
	delete(taken, "z")
	var want list
	for _, name := range tree.Keys(taken) {
		want = append(want, taken[name])
	}
	return append(steps,
		step{Call: "ListGrants", Request: object{"resource": resource}, Want: object{"grants": want}},
		step{About: "no grant", Call: "Share", Request: object{"resource": resource}, Error: invalidRequest},
		step{About: "no resource", Call: "Share", Request: object{"grant": want[0]}, Error: invalidRequest},
		step{About: "no resource", Call: "Unshare", Request: object{"principal": "a"}, Error: invalidRequest},
		step{About: "no resource", Call: "ListGrants", Error: invalidRequest},
	)
}

func flatten(o object) (pathsAndValues list) {
	for key, value := range o {
		pathsAndValues = append(pathsAndValues, key, value)
	}
	return pathsAndValues
}
