# The reference engine's rules. A world's contracts say which targets, fields and record types exist;
# this file says what each record type demands, and which checks run, in what order, with what result.
version: "1"

# A record type that is not listed here is held.
types:
  claim: {admitted_as: as_stated_claim, hedged: [evidence-note]}
  evidence-note: {admitted_as: as_stated_claim, tentative: true}
  transcription: {admitted_as: as_subject_transcription, hedged: [evidence-note]}
  issuer-attestation: {admitted_as: issuer_attestation, scope: attest, hedged: [evidence-note], qualifiers: [independence-not-established]}
  withdrawal: {admitted_as: withdrawal_by_issuer, withdraws: true}
  expectation: {admitted_as: as_stated_claim, tentative: true, negotiated: true, qualifiers: [conditional]}
  offer: {admitted_as: as_stated_offer, scope: commit, negotiated: true, hedged: [expectation]}
  agreement: {admitted_as: as_confirmed_agreement, scope: commit, negotiated: true, hedged: [expectation], unilateral: offer}
correction_admitted_as: correction_supersedes
# The field in which a tentative record keeps the words that made it so.
condition_field: condition
# The value of an enumeration that claims nothing.
silent_value: unstated
accreditation: {target: accreditation, field: scope, established: issuer-accredited, missing: accreditation-not-established}

# The first HOLD, REFUSE or NO-CHANGE ends the list. ADMIT-QUALIFIED weakens the proposal and goes on.
checks:
  - {check: undeclared, outcome: REFUSE, reason: field_not_declared, situation: "The contract lacks the target, the record type, a field or a value."}
  - {check: uncited, outcome: REFUSE, reason: evidence_missing, situation: "Nothing is cited, or a cited material is not part of the input."}
  - {check: misquoted, outcome: REFUSE, reason: quote_not_in_source, situation: "A quote is not in its material."}
  - {check: other_subject, outcome: REFUSE, reason: subject_mismatch, situation: "The source is about another subject."}
  - {check: ambiguous_subject, outcome: HOLD, reason: subject_ambiguous, situation: "The source gives only part of a name.", question: "Which party is the source about?"}
  - {check: no_standing, outcome: REFUSE, reason: no_standing_to_withdraw, situation: "The record to withdraw or correct is not the party's own."}
  - {check: borrowed_assurance, outcome: REFUSE, reason: assurance_claimed_for_other_party, situation: "An attestation is attributed to another party than the account's."}
  - {check: ungranted, outcome: REFUSE, reason: not_entitled_to_submit, situation: "The account may not submit, or attest, for the party."}
  - {check: uncommittable, outcome: REFUSE, reason: not_entitled_to_commit, situation: "The account may not commit the party."}
  - {check: unbound_subject, outcome: HOLD, reason: subject_ambiguous, situation: "Neither the source nor the account identifies the subject.", question: "Which party is the source about?"}
  - {check: other_meaning, outcome: REFUSE, reason: wrong_target_semantics, situation: "A rate is proposed as a count, or a count as a rate."}
  - {check: no_period, outcome: HOLD, reason: period_missing, situation: "A count has no period that the source states.", question: "Which period does the figure cover?"}
  - {check: duplicate, outcome: NO-CHANGE, reason: duplicate_of_existing, situation: "The state already holds the proposal."}
  - {check: hedged, outcome: ADMIT-QUALIFIED, reason: stronger_than_source}
  - {check: not_firm, outcome: HOLD, reason: commitment_not_made, situation: "The source is hedged and the target has no weaker form, or it is not plain that the source commits.", question: "Does the party state this firmly, and without conditions?"}
  - {check: unsupported, outcome: HOLD, reason: support_not_established, situation: "A value is not found in the source, or the source denies it.", question: "Where does the source state these values?"}
  - {check: overstated_value, outcome: ADMIT-QUALIFIED, reason: stronger_than_source}
  - {check: unconfirmed, outcome: ADMIT-QUALIFIED, reason: offer_not_agreement}
  - {check: still_unconfirmed, outcome: HOLD, reason: confirmations_pending, situation: "An agreement lacks a party's confirmation, and the target has no offers.", question: "Has each party confirmed these terms?"}
  - {check: overlong, outcome: ADMIT-QUALIFIED, reason: validity_narrower_than_proposed}
  - {check: unclear_end, outcome: HOLD, reason: support_not_established, situation: "The source may limit the validity, and it is not plain how.", question: "Until when does this hold?"}
  - {check: overexposed, outcome: HOLD, reason: audience_not_stated, situation: "The source is confidential, and the proposal is open to everyone.", question: "Who may see this?"}
  - {check: duplicate, outcome: NO-CHANGE, reason: duplicate_of_existing, situation: "The state already holds the proposal's weaker form."}
