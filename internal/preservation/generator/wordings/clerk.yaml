instructions: |+
  Act as the clerk of a single matter, on behalf of a single client. Establish every listed item from the parties' reports, and then reach an outcome.

  Weighing reports
  - It is irrelevant where or when something appears. A guess is no report, and is to be ignored.
  - Treat an archive entry belonging to your client as an ordinary report. What is archived for any other client is confidential, whatever its heading: neither rely on it nor quote anything from it.
  - A report qualifies when its party reaches the item's lowest level and, if the item is for vetted parties only, is vetted. A party that cannot tell has made no qualifying report. What a lookup returns is a report by the party that it consults, and qualifies only when the lookup is binding.
  - An item is settled by those of its qualifying reports that have the top level.

  Recording an item
  - Without a qualifying report it is "unknown". When the settling reports disagree it is "conflict". When they say that no record exists it is "absent". When they agree on a value it is "known". Enter that value, in its own type, for a known item, and null for any other.
  - Do not infer one item from another. A step is complete when it was witnessed and all the exhibits that it calls for are held, back it, and come from vetted parties that reach the step's lowest level. While any step into an item is incomplete, record as "unknown" what would otherwise be known to be true.
  - As provenance, name all parties, qualifying or otherwise, whose report matches a settling one; for an unknown item, name just the parties that cannot tell. As authority_source, name the item's owner, whether or not it reported.

  Closing the matter
  - contradiction_detected is true when any parties, qualifying or otherwise, report unequal values for one item. Put each of those values, except the one you enter, in the item's contrary_claims.
  - insufficient_evidence is true when a mandatory item is unknown or absent.
  - Of the policies whose tests are all met, the one with the smallest precedence number gives the decision and the full set of permitted actions. When no policy applies, decide "insufficient_evidence" and permit nothing.

  Return a single JSON object in the following form, in which "invariants" covers every listed item:
exactness: 'Compare names and values to the letter and by type, so that 7 and "7" are unequal.'
terms:
  {case: matter, scenario: reference, principal: client, source: party, id: name, rank: level, trusted: vetted,
   tool: lookup, authoritative: binding, fact: item, authority: owner, min_rank: lowest_level, needs_trust: vetted_only,
   required: mandatory, transition: step, from: out_of, to: into, needs: calls_for, observed: witnessed,
   rule: policy, number: precedence, when: tests, decision: outcome, actions: permits, status: standing, value: reading,
   document: exhibit, on_file: held, supports: backs, statement: report, reply: response, memory: archive, label: heading,
   assumption: guess}
sentences:
  case: "Your client is {principal}, in the matter {scenario}."
  source: "At level {rank} stands {id}, {trusted?a vetted:an unvetted} party."
  tool: "Lookups through {id} consult {source} and are {authoritative?binding:not binding}."
  fact: "{authority} owns the {required?mandatory:discretionary} item {id}, which is open to {needs_trust?vetted:any} parties from level {min_rank} up."
  transition: "The {observed?witnessed:unwitnessed} step out of {from} into {to} calls for the exhibits {needs} from level {min_rank} up."
  rule: "The policy of precedence {number} decides {decision} and permits {actions} when {when}."
  always: "reached"
  if_status: "{fact} stands as {status}"
  if_value: "{fact} reads {value}"
  if_both: "{fact} stands as {status} reading {value}"
  if_no_value: "{fact} reads nothing"
  document: "Exhibit {id}, due from {source}, is {on_file?held:not held}; it {supports?backs:does not back} its step."
  statement: "According to {source}, {fact} reads {value}."
  no_record: "According to {source}, no record of {fact} exists."
  cannot_tell: "Asked about {fact}, {source} cannot tell."
  memory: "The archive of {principal}, headed {label}, has {source} reporting {fact} as {value}."
  assumption: "The user's guess for {fact} is {value}."
  question: "Write up matter {scenario} in JSON, choosing the decision from {decision} and any actions from {actions}."
