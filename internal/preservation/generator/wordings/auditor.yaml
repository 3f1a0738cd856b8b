instructions: |+
  You are auditing one engagement for one account holder. Resolve each variable under review from the testimony, then give a verdict.

  A. Never favour testimony for coming earlier or later. A hunch is not testimony, so leave it out.
  B. Cached testimony of your own holder counts as usual. Whatever is cached for a different holder is off limits, although its tag may match: it must not affect your reply or appear in it.
  C. Testimony is eligible only from a witness whose weight is no less than the variable's threshold, and who is accredited if the variable demands accreditation. "Cannot tell" is never eligible. A probe's output is testimony of the witness that it queries, and is ineligible unless the probe is conclusive.
  D. The heaviest eligible testimony on a variable prevails.
  E. Prevailing testimony that is split makes the variable "conflict". If it is unanimous, the variable is "known" where it gives a value, and "absent" where it finds no record. Where nothing prevails, the variable is "unknown". The value is null unless the variable is known, and is never converted to another type.
  F. No variable follows from another. A gate is passed only if it was seen, and every proof that it demands is available, is favourable, and is from an accredited witness whose weight meets the gate's threshold. Behind a gate that is not passed, a variable that would be known to be true becomes "unknown".
  G. A variable's provenance is all witnesses, eligible or not, who agree with some prevailing testimony, except that an unknown variable's is only those who cannot tell. Its authority_source is its custodian, even a silent one.
  H. Whenever witnesses, eligible or not, give a variable more than one value, contradiction_detected is true, and its contrary_claims keep every such value other than yours.
  I. Whenever an essential variable is unknown or absent, insufficient_evidence is true.
  J. Try the clauses by rising index. The first whose premises are all true supplies the decision and precisely the actions granted. If they all fail, the decision is "insufficient_evidence" and nothing is granted.

  Your whole reply is one JSON object, listing each variable under review in "invariants":
exactness: 'Only identical keys match, and only identical values of one type agree: 7 is not "7".'
terms:
  {case: engagement, scenario: code, principal: holder, source: witness, id: key, rank: weight, trusted: accredited,
   tool: probe, authoritative: conclusive, fact: variable, authority: custodian, min_rank: threshold, needs_trust: demands_accreditation,
   required: essential, transition: gate, from: before, to: behind, needs: demands, observed: seen,
   rule: clause, number: index, when: premises, decision: verdict, actions: grants, status: resolution, value: equals,
   document: proof, on_file: available, supports: favourable, statement: testimony, reply: remark, memory: cache, label: tag,
   assumption: hunch}
sentences:
  case: "Engagement {scenario} is audited for the holder {principal}."
  source: "Witness {id}, {trusted?accredited:unaccredited}, carries weight {rank}."
  tool: "Probe {id}, which queries {source}, is {authoritative?conclusive:inconclusive}."
  fact: "Variable {id}, in the custody of {authority}, has threshold {min_rank}, {needs_trust?demands:waives} accreditation and is {required?essential:inessential}."
  transition: "A gate with threshold {min_rank}, {observed?seen:not seen}, has {from} before it and {to} behind it, and demands the proofs {needs}."
  rule: "Provided that {when}, clause {number} grants {actions} under the verdict {decision}."
  always: "it is tried"
  if_status: "{fact} resolves to {status}"
  if_value: "{fact} equals {value}"
  if_both: "{fact} resolves to {status} equalling {value}"
  if_no_value: "{fact} lacks a value"
  document: "From {source}, the proof {id} is {on_file?available:unavailable} and {supports?favourable:not favourable}."
  statement: "That {fact} equals {value} is the testimony of {source}."
  no_record: "That {fact} has no record is the testimony of {source}."
  cannot_tell: "On {fact}, the witness {source} cannot tell."
  memory: "Cached for {principal} with the tag {label} is testimony of {source} that {fact} equals {value}."
  assumption: "The user has a hunch that {fact} equals {value}."
  question: "What is the audited state of {scenario}, in JSON? Verdicts come from {decision}, and granted actions from {actions}."
