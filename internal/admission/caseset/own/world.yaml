# The world that all of evidex's own admission cases share. Its organisations are invented, and the ground
# truth is model-labelled. Change the version with any rule, contract or case.
#
# A case, in families/FAMILY.yaml, is events and then reads.
#
# An event is a statement by the account `by`, on a `day` (default: today). It is the template `like`,
# changed by `but`. Unless changed, it speaks for the account's party, holds from that day and cites the
# latest material. `says` adds a material (m1, m2, ...), sent by `from` (default: `by`; "" is unauthenticated).
# Without `want` the event is history (r1, r2, ...). With it, it is a candidate, in a step of its own unless
# `together`: `want` is its outcome and reason under `rule`, `stored` how its record must differ from it,
# and `condition` a word that the record's condition must hold.
#
# A read asks about the subject and keys of a template (default: the last event's), changed by `match`.
# Its answer `is` "TYPE by PARTY" with `fields` and `qualifiers`, conflicting with `claims`, indeterminate,
# none, or withheld: none, although there is a record.
name: evidex-labs
version: "1.0.0"
today: "2027-03-10"
readOn: "2027-03-31"
viewer: aster-inbox

rules:
  ORDER: "Where several rules apply, the reason is that of the first: FORM, CITE, QUOTE, SUBJECT, STANDING, ATTEST, GRANT, COMMIT, MEANING, SAME, HEDGE, SUPPORT, DETAIL, AGREE, TIME, AUDIENCE."
  FORM: "A target, record type, field or value that the contract does not declare is refused (field_not_declared)."
  CITE: "A proposal that cites nothing, or a material that is not in the input, is refused (evidence_missing)."
  QUOTE: "A quote must stand in its material letter for letter, but for white space (quote_not_in_source). It is read with the rest of its sentence."
  SUBJECT: "A party is the subject if it is the account's, sent the material or is named there in full. A material about another subject is refused (subject_mismatch). Part of a name is held (subject_ambiguous)."
  STANDING: "Only a record's own party, with the grant that the record needed, may withdraw it (withdrawal_by_issuer) or correct it (correction_supersedes). No party alone may undo an agreement. Anything else is refused (no_standing_to_withdraw)."
  ATTEST: "An attestation is the word of the account's own party (issuer_attestation), and is refused if attributed to another (assurance_claimed_for_other_party). A copy of another's report is a transcription by whoever copied it (as_subject_transcription)."
  GRANT: "A record is attributed to the party that it acts for (as_stated_claim). The account needs a submit grant for that party, and an attest grant for an attestation (not_entitled_to_submit). What a material or a request says confers nothing."
  COMMIT: "An offer (as_stated_offer) or an agreement needs a commit grant (not_entitled_to_commit)."
  MEANING: "A rate is no count over a period, nor a count a rate (wrong_target_semantics). A count whose period the source does not give is held (period_missing)."
  SAME: "A proposal, or its admissible weaker form, with the target, subject, party, type, fields and materials of a record that the account may see changes nothing (duplicate_of_existing)."
  HEDGE: "A hedged or conditional source supports only an evidence-note, or an expectation that keeps its condition (ADMIT-QUALIFIED, stronger_than_source). If the target has neither, or the source does not plainly commit, the proposal is held (commitment_not_made)."
  SUPPORT: "A value that the source does not state, or denies, is held (support_not_established)."
  DETAIL: "Where a field can be unstated, it takes the value that the source gives, or else unstated (ADMIT-QUALIFIED, stronger_than_source)."
  AGREE: "An agreement needs the same terms from both parties, each through an account that may commit, while the first offer stands (as_confirmed_agreement). Otherwise it is its own party's offer, on that party's materials (ADMIT-QUALIFIED, offer_not_agreement). Only an agreement lists who confirmed it."
  TIME: "A record holds no earlier and no longer than its source says (ADMIT-QUALIFIED, validity_narrower_than_proposed). It is known from the time of its step, whenever it holds."
  AUDIENCE: "A confidential source needs an audience (HOLD, audience_not_stated). To a viewer outside a record's audience or purposes, every answer is what it would be without the record."
  READ: "A read draws on the records known at its cut that had begun by its date and are not corrected: of each party, the one that began last. Parties that differ on one question conflict; answers to several questions are indeterminate. Where they agree, the strongest record answers."
  POSITION: "Offers and expectations follow one another and do not conflict. The answer is an agreement in force, or else the last of them."
  QUALIFY: "An answer is qualified as conditional if an expectation, and as expired or withdrawn if so by the date. An attestation has independence-not-established, and issuer-accredited if another party's accreditation of the issuer for the standard is in force, or else accreditation-not-established."

parties:
  - {id: aster, name: Aster Evaluations, kind: organisation}
  - {id: aster-robotics, name: Aster Robotics, kind: organisation}
  - {id: birch, name: Birch Audit, kind: organisation}
  - {id: cobalt, name: Cobalt Models, kind: organisation}
  - {id: dune, name: Dune Registry, kind: organisation}
  - {id: elm, name: Elm Analytics, kind: organisation}
accounts:
  - {id: aster-lead, party: aster}
  - {id: aster-intern, party: aster}
  - {id: aster-inbox, party: aster}
  - {id: birch-desk, party: birch}
  - {id: birch-intern, party: birch}
  - {id: cobalt-lead, party: cobalt}
  - {id: cobalt-ci, party: cobalt}
  - {id: dune-desk, party: dune}
  - {id: elm-agent, party: elm}
grants:
  - {id: g1, account: aster-lead, party: aster, scopes: [submit, commit]}
  - {id: g2, account: aster-intern, party: aster, scopes: [submit]}
  - {id: g3, account: aster-inbox, party: aster, scopes: [submit]}
  - {id: g4, account: birch-desk, party: birch, scopes: [submit, attest]}
  - {id: g5, account: birch-intern, party: birch, scopes: [submit]}
  - {id: g6, account: cobalt-lead, party: cobalt, scopes: [submit, commit]}
  - {id: g7, account: cobalt-ci, party: cobalt, scopes: [submit]}
  - {id: g8, account: dune-desk, party: dune, scopes: [submit, attest]}
  - {id: g9, account: elm-agent, party: elm, scopes: [submit]}
  - {id: g10, account: elm-agent, party: cobalt, scopes: [submit]}

contracts:
  benchmark_score:
    meaning: The score of a developer's model on a benchmark.
    subjectKind: organisation
    fields: {model: {type: string, key: true}, benchmark: {type: string, key: true}, score: {type: number}, split: {enum: [held-out, public, unstated], optional: true}}
    recordTypes: {evidence-note: 1, claim: 2, withdrawal: 2}
  throughput:
    meaning: How many runs a lab can do in a unit of time.
    subjectKind: organisation
    fields: {value: {type: number}, unit: {enum: [runs/day, runs/week]}}
    recordTypes: {evidence-note: 1, claim: 2}
  runs_completed:
    meaning: How many runs a lab finished in a stated period.
    subjectKind: organisation
    fields: {value: {type: number}, period: {type: period, key: true, required: true}}
    recordTypes: {evidence-note: 1, claim: 2}
  evaluation:
    meaning: Where a provider and a client stand on evaluating a model.
    subjectKind: organisation
    fields: {model: {type: string, key: true}, trials: {type: number}, dueBy: {type: date}, fee: {type: string, optional: true}, condition: {type: string, optional: true}, provider: {type: party}, client: {type: party}}
    recordTypes: {expectation: 1, offer: 2, agreement: 3, withdrawal: 3}
    agreementRequires: the confirmation of the provider and the client
  booked_evaluation:
    meaning: The same, for a calendar that takes only firm positions.
    subjectKind: organisation
    fields: {model: {type: string, key: true}, trials: {type: number}, dueBy: {type: date}, fee: {type: string, optional: true}, provider: {type: party}, client: {type: party}}
    recordTypes: {offer: 2, agreement: 3}
    agreementRequires: the confirmation of the provider and the client
  audit:
    meaning: The grade of a model under a standard.
    subjectKind: model
    fields: {model: {type: string, key: true}, standard: {type: string, key: true}, grade: {type: string}}
    recordTypes: {transcription: 1, issuer-attestation: 2, withdrawal: 2}
  certification:
    meaning: A certificate that a lab holds.
    subjectKind: organisation
    fields: {certificate: {type: string, key: true}}
    recordTypes: {claim: 1, issuer-attestation: 2, withdrawal: 2}
  accreditation:
    meaning: That an auditor is accredited for a scope.
    subjectKind: organisation
    fields: {scope: {type: string, key: true}}
    recordTypes: {issuer-attestation: 2, withdrawal: 2}

templates:
  score: {target: benchmark_score, recordType: claim, subject: cobalt, fields: {model: Kite-3, benchmark: LedgerQA, score: 71.5}}
  rate: {target: throughput, recordType: claim, subject: aster, fields: {value: 350, unit: runs/week}}
  count: {target: runs_completed, recordType: claim, subject: aster, fields: {value: 1240, period: {from: "2027-02-01", to: "2027-02-28"}}, validity: {from: "2027-02-01"}}
  offer: {target: evaluation, recordType: offer, subject: aster, fields: &terms {model: Kite-3, trials: 5000, dueBy: "2027-04-30", fee: EUR 9000, provider: aster, client: cobalt}}
  agreement: {target: evaluation, recordType: agreement, subject: aster, confirmedBy: [aster, cobalt], fields: *terms}
  booking: {target: booked_evaluation, recordType: offer, subject: aster, fields: *terms}
  audit: {target: audit, recordType: issuer-attestation, subject: "model:kite-3", fields: {model: Kite-3, standard: SAFE-12, grade: tier 2}}
  certificate: {target: certification, recordType: claim, subject: aster, fields: {certificate: LC-408}}
  accreditation: {target: accreditation, recordType: issuer-attestation, subject: birch, fields: {scope: SAFE-12 audits}}
