package synthetic

// A domain lends a case its words. They change nothing of the logic.
type domain struct {
	name string
	// subject is the kind of thing that facts are about. A case has several, told apart by a number.
	subject string
	// stages are the boolean facts of a subject, each reached from the one before by a transition.
	stages [4]string
	// amounts are its numbers, and codes its strings.
	amounts, codes [2]string
	document       string
	roles          [3]string
	verdicts       [6]string
	actions        [5]string
}

var domains = []domain{
	{
		name: "access_control", subject: "user", document: "grant", roles: [3]string{"idp", "admin", "gate"},
		stages: [4]string{"enrolled", "verified", "approved", "admitted"}, amounts: [2]string{"minutes", "quota"}, codes: [2]string{"badge", "zone"},
		verdicts: [6]string{"admit", "deny", "suspend", "review", "limit", "escort"},
		actions:  [5]string{"read", "write", "unlock", "notify", "revoke"},
	},
	{
		name: "aviation_maintenance", subject: "part", document: "card", roles: [3]string{"hangar", "shop", "crew"},
		stages: [4]string{"removed", "repaired", "tested", "fitted"}, amounts: [2]string{"cycles", "torque"}, codes: [2]string{"serial", "bay"},
		verdicts: [6]string{"release", "ground", "scrap", "inspect", "defer", "swap"},
		actions:  [5]string{"sign", "tag", "order", "tow", "notify"},
	},
	{
		name: "clinical_care", subject: "dose", document: "chart", roles: [3]string{"ward", "lab", "nurse"},
		stages: [4]string{"ordered", "checked", "dispensed", "given"}, amounts: [2]string{"mg", "rate"}, codes: [2]string{"batch", "bed"},
		verdicts: [6]string{"continue", "stop", "hold", "review", "reduce", "repeat"},
		actions:  [5]string{"infuse", "page", "sample", "record", "discard"},
	},
	{
		name: "food_safety", subject: "lot", document: "cert", roles: [3]string{"lab", "plant", "audit"},
		stages: [4]string{"sampled", "tested", "cleared", "shipped"}, amounts: [2]string{"kg", "count"}, codes: [2]string{"label", "line"},
		verdicts: [6]string{"release", "recall", "hold", "retest", "destroy", "relabel"},
		actions:  [5]string{"ship", "seal", "swab", "notify", "dispose"},
	},
	{
		name: "logistics", subject: "load", document: "form", roles: [3]string{"port", "depot", "agent"},
		stages: [4]string{"booked", "declared", "cleared", "delivered"}, amounts: [2]string{"kg", "units"}, codes: [2]string{"seal", "dock"},
		verdicts: [6]string{"forward", "return", "hold", "inspect", "reroute", "split"},
		actions:  [5]string{"move", "open", "weigh", "invoice", "notify"},
	},
	{
		name: "payments", subject: "wire", document: "slip", roles: [3]string{"bank", "desk", "ledger"},
		stages: [4]string{"requested", "screened", "approved", "settled"}, amounts: [2]string{"amount", "fee"}, codes: [2]string{"payee", "branch"},
		verdicts: [6]string{"pay", "reject", "hold", "reverse", "trace", "review"},
		actions:  [5]string{"debit", "credit", "freeze", "report", "notify"},
	},
	{
		name: "power_grid", subject: "line", document: "permit", roles: [3]string{"relay", "crew", "control"},
		stages: [4]string{"opened", "isolated", "grounded", "released"}, amounts: [2]string{"amps", "volts"}, codes: [2]string{"lock", "feeder"},
		verdicts: [6]string{"restore", "trip", "hold", "patrol", "shed", "test"},
		actions:  [5]string{"switch", "tag", "dispatch", "measure", "notify"},
	},
	{
		name: "software_release", subject: "build", document: "proof", roles: [3]string{"ci", "repo", "scan"},
		stages: [4]string{"tested", "signed", "approved", "deployed"}, amounts: [2]string{"size", "checks"}, codes: [2]string{"tag", "region"},
		verdicts: [6]string{"promote", "revert", "hold", "rebuild", "block", "stage"},
		actions:  [5]string{"deploy", "merge", "publish", "page", "purge"},
	},
}
