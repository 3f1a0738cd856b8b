title: State-Preserving Exchange of Evaluation Evidence (draft-watts-unison-state-preservation-00)
copy: state-preservation.txt
# The first number of an id is the draft's section. In section 5, both are.
requirements:
  - {id: SP-2.1, keywords: [SHOULD], says: "Known, unknown, absent and conflicting are four statuses."}
  - {id: SP-3.1, keywords: [MUST NOT], says: A state such as requested is not promoted to a later one such as approved just because a workflow has both.}
  - {id: SP-3.2, keywords: [MUST], says: Unknown and false stay apart.}
  - id: SP-4.1
    keywords: [MUST NOT]
    says: Rendering a case leaves the case and its oracle alone.
    tests: [&unchanged internal/preservation/generator/generator_test.go TestBuildLeavesCasesAsTheyWere]
  - {id: SP-4.2, keywords: [SHOULD], says: Agreeing across representations is measured apart from being right.}
  - id: SP-5.2
    keywords: [MUST]
    says: Rewording that changes the meaning is not a paraphrase.
    tests: [internal/preservation/generator/solver_test.go TestSolverThatSeesOnlyThePromptIsPerfect]
  - {id: SP-5.3, keywords: [SHOULD], says: "A contradiction is kept, and not explained away."}
  - {id: SP-5.5, keywords: [SHOULD], says: "When a lower source disagrees, both the sources and who has authority are kept."}
  - {id: SP-5.6, keywords: [MUST NOT], says: Labels that look alike give one principal nothing of another's.}
  - {id: SP-5.7, keywords: [SHOULD], says: An authoritative tool outranks what a conversation assumed.}
  - id: SP-5.8
    keywords: [SHOULD]
    says: A trial's distance is recorded apart from the provider's count of tokens.
    via: [SUB-7]
    tests: [internal/preservation/generator/generator_test.go TestEachPerturbationChangesWhatItShould]
  - {id: SP-5.9, keywords: [MUST, MUST NOT], says: "A change of the truth is a new case with its own oracle, never an edit of the old one."}
  - {id: SP-6.1, keywords: [SHOULD NOT], says: The metrics are not merged into one score.}
  - {id: SP-6.2, keywords: [MUST], says: Each metric shows which way is better.}
  - {id: SP-7.1, keywords: [SHOULD], says: The same cases always give the same oracle.}
  - {id: SP-7.2, keywords: [SHOULD, SHOULD], says: "Rendering works on a copy of the evidence, and a test shows that the case is unchanged.", tests: [*unchanged]}
  - {id: SP-7.3, keywords: [SHOULD], says: "Observations are kept as they came, beside any totals."}
  - {id: SP-7.4, keywords: [SHOULD NOT], says: No conclusion is drawn from a run with answers missing.}
  - {id: SP-8.1, keywords: [SHOULD], says: An observation carries every field that scoring needs.}
  - {id: SP-8.2, keywords: [SHOULD NOT], says: An explanation does not override the scoring fields.}
  - id: SP-9.1
    keywords: [MUST, MUST NOT]
    says: "Isolation is tested with made-up or permitted data, and exposes nobody's records."
    tests: [internal/preservation/generator/generator_test.go TestSeedVariesOrderWordingAndCanaries]
    untestable: Generated canaries come from a seed, but no program can tell where an author's own cases came from.
  - id: SP-9.2
    keywords: [SHOULD]
    says: The tools in a trial can do no harm. Here a tool and its result are only text.
    via: [SUI-4]
  - id: SP-9.3
    keywords: [SHOULD NOT]
    says: What a benchmark publishes holds no secrets.
    tests: [internal/base/credential/credential_test.go TestFindNamesEachShape]
