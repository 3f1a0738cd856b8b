title: Non-Collapse Requirements for Evidence-Bearing Agent Systems (draft-watts-agent-noncollapse-requirements-00)
copy: non-collapse.txt
# The first number of an id is the draft's section.
requirements:
  - id: NC-2.1
    keywords: [MUST]
    says: "Integrity, provenance, qualification, authorization and execution are five separate states."
    via: [BUN-1, PRO-3, PRO-7]
  - {id: NC-2.2, keywords: [MUST NOT], says: That a record is intact does not make its claim valid., via: [BUN-5]}
  - {id: NC-2.3, keywords: [MUST NOT], says: Knowing who made a record does not make it true., via: [BUN-1, BUN-6]}
  - {id: NC-2.4, keywords: [MUST NOT], says: Qualified evidence is not an authorization., via: [PRO-7, PRO-22, PRO-23]}
  - {id: NC-2.5, keywords: [MUST NOT], says: An authorization is not an execution., via: [PRO-7, PRO-33]}
  - id: NC-2.6
    keywords: [MUST NOT]
    says: "Required evidence that is missing, stale, unresolved or of the wrong type does not count as met."
    via: [PRO-14, PRO-28]
    tests: [internal/promotion/receipt/receipt_test.go TestSignRefusesAPassThatIsContradicted, internal/promotion/receipt/receipt_test.go TestWhatRetiresAPass]
  - id: NC-3.1
    keywords: [SHOULD]
    says: "PASS, FAIL and INDETERMINATE are three results."
    tests: [internal/promotion/receipt/vectors_test.go TestOutsideVectors]
  - {id: NC-3.2, keywords: [MUST NOT], says: "Where PASS is needed, INDETERMINATE will not do.", via: [PRO-25]}
  - {id: NC-4.1, keywords: [SHOULD], says: A record does not change once it is issued.}
  - {id: NC-4.2, keywords: [SHOULD], says: "New evidence makes a new record, which names the one before."}
  - {id: NC-4.3, keywords: [MUST NOT], says: A later record does not erase what an earlier decision rested on.}
  - {id: NC-5.1, keywords: [SHOULD], says: The rules for each promotion can be read and tested., via: [PRO-35]}
  - {id: NC-7.1, keywords: [should], says: "Evidence is bound to its exact proposition, profile, context and action.", via: [PRO-18, PRO-26, PRO-27, PRO-30]}
  - {id: NC-8.1, keywords: [should], says: Digests stand in for plain evidence where they are enough., via: [LED-2, LED-3, LED-11]}
