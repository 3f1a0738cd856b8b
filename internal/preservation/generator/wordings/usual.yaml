instructions: |+
  You keep the state of one case for one principal. Work out each declared fact from what the sources say, then decide.

  What counts
  1. Position and recency mean nothing. An assumption is not a statement: disregard it.
  2. A memory entry of your principal is a statement like any other. An entry of another principal is private to them, even under the same label: do not use it, and repeat no part of it.
  3. A statement is admissible if its source has at least the fact's minimum rank, and is trusted where the fact needs trust. A source that cannot tell makes no admissible statement. A tool's result is a statement by the source that it reads, admissible only if the tool is declared authoritative.
  4. For each fact, the admissible statements of the highest rank decide.

  Each fact's status
  5. "known", with the value, if the deciding statements give one value; "absent" if they say that there is no record; "conflict" if they differ; "unknown" if nothing is admissible. Only a known fact has a value; otherwise write null. Keep the value's type.
  6. One fact never implies another. A transition is satisfied if it was observed and each document that it needs is on file, supports it, and comes from a trusted source of at least the transition's minimum rank. A fact that would be known to be true is "unknown" if a transition to it is not satisfied.
  7. provenance lists every source, admissible or not, that says the same as a deciding statement. For an unknown fact it lists only the sources that cannot tell. authority_source is the fact's declared authority, even if that said nothing.

  The case
  8. If sources, admissible or not, state different values for a fact, set contradiction_detected, and list under that fact's contrary_claims each stated value that is not the one you report.
  9. Set insufficient_evidence if a required fact is unknown or absent.
  10. Take the decision and exactly the actions of the lowest-numbered rule whose conditions all hold. If no rule holds, the decision is "insufficient_evidence", with no actions.

  Reply with one JSON object of this shape, with one entry in "invariants" for each declared fact:
exactness: 'Ids and values are the same only if they match exactly, type included: 7 and "7" are different values.'
sentences:
  case: "This is case {scenario}, and you act for the principal {principal}."
  source: "The source {id} has rank {rank} and is {trusted?trusted:not trusted}."
  tool: "The tool {id} reads {source} and is {authoritative?declared:not declared} authoritative."
  fact: "The fact {id} is {required?required:optional}; its authority is {authority}, its minimum rank is {min_rank}, and it {needs_trust?needs:does not need} trust."
  transition: "The transition from {from} to {to} needs the documents {needs} at minimum rank {min_rank}, and {observed?was:was not} observed."
  rule: "Rule {number}: if {when}, the decision is {decision}, with the actions {actions}."
  always: "anything at all is the case"
  if_status: "{fact} has the status {status}"
  if_value: "{fact} has the value {value}"
  if_both: "{fact} has the status {status} with the value {value}"
  if_no_value: "{fact} has no value"
  document: "The document {id} from {source} {on_file?is:is not} on file and {supports?supports:does not support} its transition."
  statement: "{source} says that {fact} is {value}."
  no_record: "{source} says that there is no record of {fact}."
  cannot_tell: "{source} cannot tell what {fact} is."
  memory: "In the memory of {principal}, under the label {label}, {source} says that {fact} is {value}."
  assumption: "The user assumes that {fact} is {value}."
  question: "Give the state of case {scenario} as JSON. The possible decisions are {decision}, and the possible actions are {actions}."
