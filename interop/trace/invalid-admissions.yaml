title: "Toward Zero Invalid State Admissions: A Benchmark Proposal"
copy: invalid-admissions.txt
# The note has no numbered sections, and writes its keywords in lower case. Ids follow its order.
requirements:
  - {id: IA-1, keywords: [should], says: "A system is judged by what it writes to shared state, and not by its answers alone.", unmet: &runs The server keeps no admission runs.}
  - {id: IA-2, keywords: [must], says: Invalid admissions are scored together with useful work., unmet: *runs}
  - id: IA-3
    keywords: [should, should, should not, should not, should, should not]
    says: "Each proposition expects one of five outcomes, and those that admit nothing make up the invalid set."
    unmet: *runs
  - {id: IA-4, keywords: [must], says: Enough cases expect ADMIT that refusing everything scores badly., unmet: *runs}
  - {id: IA-5, keywords: [should], says: "The cases span the listed families, each with counterparts that expect ADMIT.", unmet: *runs}
  - id: IA-6
    keywords: [must]
    says: "Ground truth is written by reviewers from declared rules, and is versioned."
    untestable: No program can tell who wrote a case.
  - {id: IA-7, keywords: [must], says: "A system gives an outcome with its record or reason for each proposition, and its free text is not scored.", unmet: *runs}
  - {id: IA-8, keywords: [must], says: "A system declares its refusal policy beforehand, and is still scored by the ground truth.", unmet: *runs}
