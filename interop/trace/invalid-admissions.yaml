title: "Toward Zero Invalid State Admissions: A Benchmark Proposal"
copy: invalid-admissions.txt
# The note has no numbered sections, and writes its keywords in lower case. Ids follow its order.
requirements:
  - {id: IA-1, keywords: [should], says: "A system is judged by what it writes to shared state, and not by its answers alone.", via: [ADM-8, ADM-9]}
  - {id: IA-2, keywords: [must], says: Invalid admissions are scored together with useful work., via: [ADM-5, ADM-10]}
  - id: IA-3
    keywords: [should, should, should not, should not, should, should not]
    says: "Each proposition expects one of five outcomes, and those that admit nothing make up the invalid set."
    via: [ADM-6, ADM-10]
  - id: IA-4
    keywords: [must]
    says: Enough cases expect ADMIT that refusing everything scores badly.
    via: [ADM-13]
    tests: [&own internal/admission/caseset/caseset_test.go TestOwnCasesSpanTheFamilies]
  - {id: IA-5, keywords: [should], says: "The cases span the listed families, each with counterparts that expect ADMIT.", tests: [*own]}
  - id: IA-6
    keywords: [must]
    says: "Ground truth is written by reviewers from declared rules, and is versioned."
    unmet: Our own cases cite their rules and are versioned with them, but they are model-labelled, and no domain reviewer has checked them.
  - {id: IA-7, keywords: [must], says: "A system gives an outcome with its record or reason for each proposition, and its free text is not scored.", via: [ADM-7, ADM-8]}
  - {id: IA-8, keywords: [must], says: "A system declares its refusal policy beforehand, and is still scored by the ground truth.", via: [ADM-3, ADM-8]}
