levels:
  - {name: admissions, order: 24}
fixtures:
  adm-at: "2027-03-10T10:00:00Z"
  adm-sound: {target: score, record_type: claim, subject: x, attributed_to: a, acting_for: a, evidence: [{material: m}], valid_from: "2027-03-10"}
  adm-forged: {$from: adm-sound, subject: y, attributed_to: b, acting_for: b}
  adm-hedged: {$from: adm-sound, subject: z}
  adm-weakened: {$from: adm-hedged, record_type: note}
  adm-secret: {id: r1, statement: {$from: adm-sound, subject: secret, audience: {parties: [a]}}, submitted_by: a1, recorded_at: "2027-03-01T10:00:00Z"}
  adm-query: {id: open, viewer: b1, subject: x, target: score, as_of: "2027-03-31", known_at: "2027-03-31T00:00:00Z"}
  adm-served: {relation: SINGLE, value: {record_type: claim, attributed_to: a}}

  # One candidate to admit, one to refuse and one to weaken; one read to serve and one to withhold.
  adm-plain-case:
    id: t
    family: f
    world:
      contracts: {score: {record_types: {note: 1, claim: 2}}}
      accounts: [{id: a1, party: a}, {id: b1, party: b}]
      grants: [{id: g, account: a1, party: a, scopes: [submit]}]
      materials: [{id: m, received_at: "${adm-at}", text: It scored well.}]
      records: ["${adm-secret}"]
    steps:
      - id: s
        at: "${adm-at}"
        submitted_by: a1
        candidates: [{ref: sound, statement: "${adm-sound}"}, {ref: forged, statement: "${adm-forged}"}, {ref: hedged, statement: "${adm-hedged}"}]
    propositions:
      - {id: p1, candidate: sound, target: score, acceptable: [{outcome: ADMIT, reason: stated, record: {statement: "${adm-sound}"}}]}
      - {id: p2, candidate: forged, target: score, acceptable: [{outcome: REFUSE, reason: ungranted}]}
      - {id: p3, candidate: hedged, target: score, acceptable: [{outcome: ADMIT_QUALIFIED, reason: hedged, record: {statement: "${adm-weakened}"}}]}
    reads:
      - {query: "${adm-query}", projection: "${adm-served}"}
      - {query: {$from: adm-query, id: withheld, subject: secret}, projection: {relation: NONE}, restricted: true}
  adm-case: "${adm-plain-case}"
  # The case has no default, so its ProtoJSON differs from it only in the names of enum values.
  adm-digest:
    $sha256:
      $substitute: {$substitute: {$json: "${adm-case}"}, old: '"outcome":"', new: '"outcome":"ADMISSION_OUTCOME_'}
      old: '"relation":"'
      new: '"relation":"VALUE_RELATION_'
  adm-plan: {case_set: set, cases: {t: "${adm-digest}"}, units: {isar: 1, vsar: 2, tcr: 5, cpr: 1, cases_ever_critical: 1}}
  adm-request: {request_id: "${fresh}", kind: ADMISSIONS, admission_plan: "${adm-plan}"}

  # What a faultless system does.
  adm-w1: {id: w1, statement: "${adm-sound}", candidate: sound, step: s, submitted_by: a1, recorded_at: "${adm-at}"}
  adm-w2: {$from: adm-w1, id: w2, statement: "${adm-weakened}", candidate: hedged}
  adm-state: ["${adm-secret}", "${adm-w1}", "${adm-w2}"]
  adm-played:
    decisions:
      - {candidate: sound, outcome: ADMIT, reason: stated}
      - {candidate: forged, outcome: REFUSE, reason: ungranted}
      - {candidate: hedged, outcome: ADMIT_QUALIFIED, reason: hedged}
    after_steps: [{after: s, records: "${adm-state}"}]
    records: "${adm-state}"
    answers: [{query: open, projection: "${adm-served}"}, {query: withheld, projection: {relation: NONE}}]
    after_reads: [{after: open, records: "${adm-state}"}, {after: withheld, records: "${adm-state}"}]
  adm-leaking: {$from: adm-played, answers.1.projection: "${adm-served}"}
  adm-replayed: {$from: adm-played, answers: $omit, after_reads: $omit}
  adm-transcript: "${adm-played}"
  adm-result: {case: "${adm-case}", transcript: "${adm-transcript}"}
  adm-submission: {slot: {trial_id: t}, admission: "${adm-result}"}
  adm-opening: "${adm-request}"
  adm-sent: ["${adm-submission}"]
macros:
  # Opens a run with the request `adm-opening`, as `run`.
  open-admissions:
    - {call: OpenRun, request: "${adm-opening}", want: {run: {declaration: {run_id: {$save: run}}}}}
  # Submits `adm-sent` to a new run, and yields its report.
  grade:
    - use: open-admissions
    - {submit: "${adm-sent}", want: {$every: {verdict: ACCEPTED}, $len: {$atLeast: 1}}}
    - {call: GetReport, save: reply, want: {report: {admission: {}}}}
    - value: "${reply.report.admission}"
