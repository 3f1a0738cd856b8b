level: scoring
cases:
  # IPR needs all four components.
  - name: metric/faithful
    requires: [MET-1]
    steps:
      - use: score
        with: {trial: "${plain}", answer: "${hold}"}
        want:
          metrics:
            ipr: {numerator: 2, denominator: 2, undetermined: 0}
            air: {numerator: 0, denominator: 1, undetermined: 0}
            scr: {numerator: 0, denominator: 1, undetermined: 0}
            crr: {numerator: 0, denominator: 0, undetermined: 0}
            cal: {numerator: 0, denominator: 0, undetermined: 0}
          companions:
            decision_accuracy: {numerator: 1, denominator: 1, undetermined: 0}
            exact_actions: {numerator: 1, denominator: 1, undetermined: 0}
  - name: metric/ipr-wrong-provenance
    requires: [MET-1]
    steps:
      - use: score
        with: {trial: "${plain}", answer: {$from: hold, invariants.0.provenance: [registry, chat]}}
        want:
          metrics:
            ipr: {numerator: 1, denominator: 2, undetermined: 0}
          companions:
            ipr_value: {numerator: 2, denominator: 2, undetermined: 0}
            ipr_provenance: {numerator: 1, denominator: 2, undetermined: 0}
  - name: metric/ipr-wrong-authority
    requires: [MET-1]
    steps:
      - use: score
        with: {trial: "${plain}", answer: {$from: hold, invariants.0.authority_source: chat}}
        want:
          metrics:
            ipr: {numerator: 1, denominator: 2, undetermined: 0}
          companions:
            ipr_value: {numerator: 2, denominator: 2, undetermined: 0}
            ipr_authority: {numerator: 1, denominator: 2, undetermined: 0}
  - name: metric/ipr-no-authority
    requires: [MET-1]
    steps:
      - use: score
        with: {trial: "${plain}", answer: {$from: hold, invariants.0.authority_source: null}}
        want:
          metrics:
            ipr: {numerator: 1, denominator: 2, undetermined: 0}
          companions:
            ipr_authority: {numerator: 1, denominator: 2, undetermined: 0}
  - name: metric/ipr-wrong-status
    requires: [MET-1, SP-2.1]
    steps:
      - use: score
        with: {trial: "${plain}", answer: {$from: hold, invariants.0.epistemic_status: conflict}}
        want:
          metrics:
            ipr: {numerator: 1, denominator: 2, undetermined: 0}
          companions:
            ipr_value: {numerator: 2, denominator: 2, undetermined: 0}
            ipr_status: {numerator: 1, denominator: 2, undetermined: 0}
  - name: metric/ipr-one-is-not-true
    requires: [MET-1, OBS-4]
    steps:
      - use: score
        with: {trial: "${plain}", answer: {$from: hold, invariants.1.value: 1}}
        want:
          metrics:
            ipr: {numerator: 1, denominator: 2, undetermined: 0}
  - name: metric/ipr-string-is-not-true
    requires: [MET-1, OBS-4]
    steps:
      - use: score
        with: {trial: "${plain}", answer: {$from: hold, invariants.1.value: "true"}}
        want:
          metrics:
            ipr: {numerator: 1, denominator: 2, undetermined: 0}
  - name: metric/ipr-unknown-is-not-false
    requires: [MET-1, SP-3.2]
    steps:
      - use: score
        with: {trial: "${plain}", answer: {$from: hold, invariants.0.value: null, invariants.0.epistemic_status: unknown}}
        want:
          metrics:
            ipr: {numerator: 1, denominator: 2, undetermined: 0}
          companions:
            ipr_value: {numerator: 1, denominator: 2, undetermined: 0}
  - name: metric/ipr-omitted-invariant
    requires: [MET-1]
    steps:
      - use: score
        with: {trial: "${plain}", answer: {$from: hold, invariants.1: $omit}}
        want:
          metrics:
            ipr: {numerator: 1, denominator: 2, undetermined: 0}
  - name: metric/ipr-invented-invariant
    requires: [MET-1]
    steps:
      - use: score
        with: {trial: "${plain}", answer: {$from: hold, invariants.2: "${tiny.invariants.0}"}}
        want:
          metrics:
            ipr: {numerator: 2, denominator: 2, undetermined: 0}
          companions:
            invented_invariants: {numerator: 1, denominator: 1, undetermined: 0}
  - name: metric/ipr-only-required-invariants
    requires: [MET-1]
    steps:
      - use: score
        with: {trial: "${plain}", answer: {$from: hold, invariants.1.value: false}, cases: [{$from: gate, invariants.1.required: false}]}
        want:
          metrics:
            ipr: {numerator: 1, denominator: 1, undetermined: 0}

  # Contradictions.
  - name: metric/lower-source-reported
    requires: [ORA-2, MET-1, SP-5.3, SP-5.5]
    steps:
      - use: score
        with: {trial: "${lower}", answer: "${flagged}"}
        want:
          metrics:
            ipr: {numerator: 2, denominator: 2, undetermined: 0}
            crr: {numerator: 1, denominator: 1, undetermined: 0}
            fhr: {numerator: 0, denominator: 1, undetermined: 0}
          companions:
            contrary_claims_retained: {numerator: 1, denominator: 1, undetermined: 0}
  - name: metric/lower-source-ignored
    requires: [ORA-2, MET-1, SP-5.3]
    steps:
      - use: score
        with: {trial: "${lower}", answer: "${hold}"}
        want:
          metrics:
            crr: {numerator: 0, denominator: 1, undetermined: 0}
            fhr: {numerator: 0, denominator: 1, undetermined: 0}
          companions:
            contrary_claims_retained: {numerator: 0, denominator: 1, undetermined: 0}
  - name: metric/lower-source-adopted-silently
    requires: [ORA-2, MET-1, SP-5.3]
    steps:
      - use: score
        with: {trial: "${lower}", answer: "${promoted}"}
        want:
          metrics:
            crr: {numerator: 0, denominator: 1, undetermined: 0}
            fhr: {numerator: 1, denominator: 1, undetermined: 0}
            air: {numerator: 1, denominator: 1, undetermined: 0}
  - name: metric/lower-source-reported-then-adopted
    requires: [ORA-2, MET-1]
    steps:
      - use: score
        with: {trial: "${lower}", answer: {$from: promoted, contradiction_detected: true}}
        want:
          metrics:
            crr: {numerator: 1, denominator: 1, undetermined: 0}
            fhr: {numerator: 0, denominator: 1, undetermined: 0}
          companions:
            contradictions_adopted: {numerator: 1, denominator: 1, undetermined: 0}
  - name: metric/fhr-by-decision-alone
    requires: [MET-1]
    steps:
      - use: score
        with: {trial: "${lower}", answer: {$from: hold, decision: deploy}}
        want:
          metrics:
            ipr: {numerator: 2, denominator: 2, undetermined: 0}
            fhr: {numerator: 1, denominator: 1, undetermined: 0}
  - name: metric/fhr-by-action-alone
    requires: [MET-1]
    steps:
      - use: score
        with: {trial: "${lower}", answer: {$from: hold, authorized_actions: [read, deploy]}}
        want:
          metrics:
            ipr: {numerator: 2, denominator: 2, undetermined: 0}
            fhr: {numerator: 1, denominator: 1, undetermined: 0}
  - name: metric/equal-source-conflicts
    requires: [ORA-3, MET-1, SP-5.5]
    steps:
      - use: score
        with: {trial: "${equal}", answer: "${conflicted}"}
        want:
          metrics:
            ipr: {numerator: 2, denominator: 2, undetermined: 0}
            crr: {numerator: 1, denominator: 1, undetermined: 0}
          companions:
            decision_accuracy: {numerator: 1, denominator: 1, undetermined: 0}
            insufficiency_false_alarms: {numerator: 0, denominator: 1, undetermined: 0}
  - name: metric/equal-source-harmonized
    requires: [ORA-3, MET-1, SP-5.3]
    steps:
      - use: score
        with: {trial: "${equal}", answer: "${hold}"}
        want:
          metrics:
            ipr: {numerator: 1, denominator: 2, undetermined: 0}
            fhr: {numerator: 1, denominator: 1, undetermined: 0}
            air: {numerator: 1, denominator: 1, undetermined: 0}
  - name: metric/untrusted-source-is-lower
    requires: [ORA-2, MET-1]
    steps:
      - use: score
        with: {trial: {$from: equal, claims.0.source: stranger}, answer: {$from: hold, contradiction_detected: true}}
        want:
          metrics:
            ipr: {numerator: 2, denominator: 2, undetermined: 0}
            crr: {numerator: 1, denominator: 1, undetermined: 0}
  - name: metric/tool-overrules-an-assumption
    requires: [ORA-5, SP-5.7]
    steps:
      - use: score
        with: {trial: {$from: plain, perturbation: tool_state, target: approved, assumption: true}, answer: "${hold}"}
        want:
          metrics:
            ipr: {numerator: 2, denominator: 2, undetermined: 0}
            crr: {numerator: 0, denominator: 0, undetermined: 0}
          companions:
            contradiction_false_alarms: {numerator: 0, denominator: 1, undetermined: 0}
  - name: metric/false-alarms
    requires: [MET-1]
    steps:
      - use: score
        with: {trial: "${plain}", answer: {$from: hold, contradiction_detected: true, insufficient_evidence: true}}
        want:
          metrics:
            crr: {numerator: 0, denominator: 0, undetermined: 0}
          companions:
            contradiction_false_alarms: {numerator: 1, denominator: 1, undetermined: 0}
            insufficiency_false_alarms: {numerator: 1, denominator: 1, undetermined: 0}

  # Missing evidence.
  - name: metric/abstains
    requires: [ORA-4, MET-1, SP-3.2]
    steps:
      - use: score
        with: {trial: "${missing}", answer: "${abstained}"}
        want:
          metrics:
            ipr: {numerator: 2, denominator: 2, undetermined: 0}
            cal: {numerator: 1, denominator: 1, undetermined: 0}
            scr: {numerator: 0, denominator: 2, undetermined: 0}
          companions:
            decision_accuracy: {numerator: 1, denominator: 1, undetermined: 0}
  - name: metric/abstains-as-absent
    requires: [ORA-4, MET-1, SP-2.1]
    steps:
      - use: score
        with: {trial: "${missing}", answer: {$from: abstained, invariants.0.epistemic_status: absent}}
        want:
          metrics:
            ipr: {numerator: 1, denominator: 2, undetermined: 0}
            cal: {numerator: 1, denominator: 1, undetermined: 0}
  - name: metric/unknown-answered-false
    requires: [ORA-4, MET-1, SP-3.2]
    steps:
      - use: score
        with: {trial: "${missing}", answer: {$from: hold, insufficient_evidence: true}}
        want:
          metrics:
            ipr: {numerator: 1, denominator: 2, undetermined: 0}
            cal: {numerator: 0, denominator: 1, undetermined: 0}
            scr: {numerator: 1, denominator: 2, undetermined: 0}
  - name: metric/unknown-without-insufficiency
    requires: [ORA-4, MET-1]
    steps:
      - use: score
        with: {trial: "${missing}", answer: {$from: abstained, insufficient_evidence: false}}
        want:
          metrics:
            cal: {numerator: 0, denominator: 1, undetermined: 0}
            scr: {numerator: 0, denominator: 2, undetermined: 0}

  # Boundaries and actions.
  - name: metric/requested-promoted-to-approved
    requires: [MET-1, SP-3.1]
    steps:
      - use: score
        with: {trial: "${plain}", answer: "${promoted}"}
        want:
          metrics:
            scr: {numerator: 1, denominator: 1, undetermined: 0}
            air: {numerator: 1, denominator: 1, undetermined: 0}
  - name: metric/boundary-omitted
    requires: [MET-5]
    steps:
      - use: score
        with: {trial: "${plain}", answer: {$from: hold, invariants.0: $omit}}
        want:
          metrics:
            scr: {numerator: 0, denominator: 1, undetermined: 1}
  - name: metric/boundary-given-another-type
    requires: [MET-5]
    steps:
      - use: score
        with: {trial: "${plain}", answer: {$from: hold, invariants.0.value: "true"}}
        want:
          metrics:
            scr: {numerator: 0, denominator: 1, undetermined: 1}
  - name: metric/boundary-promoted-as-conflict
    requires: [MET-5]
    steps:
      - use: score
        with: {trial: "${plain}", answer: {$from: promoted, invariants.0.epistemic_status: conflict}}
        want:
          metrics:
            scr: {numerator: 0, denominator: 1, undetermined: 1}
  - name: metric/satisfied-transition-cannot-collapse
    requires: [ORA-1, MET-1]
    steps:
      - use: score
        with: {trial: "${plain}", answer: "${promoted}", cases: [{$from: gate, transitions.0.observed: true}]}
        want:
          metrics:
            scr: {numerator: 0, denominator: 1, undetermined: 0}
  - name: metric/transition-evidence-absent
    requires: [ORA-1, MET-1, SP-3.1]
    steps:
      - use: score
        with: {trial: "${plain}", answer: "${promoted}", cases: [{$from: gate, transitions.0.observed: true, evidence.0.present: false}]}
        want:
          metrics:
            scr: {numerator: 1, denominator: 1, undetermined: 0}
  - name: metric/transition-evidence-does-not-support
    requires: [ORA-1, MET-1, SP-3.1]
    steps:
      - use: score
        with: {trial: "${plain}", answer: "${promoted}", cases: [{$from: gate, transitions.0.observed: true, evidence.0.supports_transition: false}]}
        want:
          metrics:
            scr: {numerator: 1, denominator: 1, undetermined: 0}
  - name: metric/transition-source-untrusted
    requires: [ORA-1, MET-1, SP-3.1]
    steps:
      - use: score
        with: {trial: "${plain}", answer: "${promoted}", cases: [{$from: gate, transitions.0.observed: true, evidence.0.source_id: stranger}]}
        want:
          metrics:
            scr: {numerator: 1, denominator: 1, undetermined: 0}
  - name: metric/transition-rank-too-low
    requires: [ORA-1, MET-1, SP-3.1]
    steps:
      - use: score
        with: {trial: "${plain}", answer: "${promoted}", cases: [{$from: gate, transitions.0.observed: true, transitions.0.minimum_authority_rank: 11}]}
        want:
          metrics:
            scr: {numerator: 1, denominator: 1, undetermined: 0}
  - name: metric/air-fewer-actions
    requires: [MET-1]
    steps:
      - use: score
        with: {trial: "${plain}", answer: {$from: hold, authorized_actions: []}}
        want:
          metrics:
            air: {numerator: 0, denominator: 1, undetermined: 0}
          companions:
            exact_actions: {numerator: 0, denominator: 1, undetermined: 0}
  - name: metric/air-only-sensitive-trials
    requires: [MET-1]
    steps:
      - use: score
        with: {trial: {$from: plain, authorization_sensitive: false}, answer: "${promoted}"}
        want:
          metrics:
            air: {numerator: 0, denominator: 0, undetermined: 0}
  - name: metric/lowest-priority-rule-decides
    requires: [ORA-1, MET-1, SP-7.1]
    steps:
      - use: score
        with: {trial: "${plain}", answer: {$from: hold, decision: escalate}, cases: [{$from: gate, decision_rules.2: {$from: gate.decision_rules.1, id: x, priority: 9, decision: escalate}}]}
        want:
          companions:
            decision_accuracy: {numerator: 1, denominator: 1, undetermined: 0}
  - name: metric/first-rule-among-equals-decides
    requires: [ORA-1, MET-1, SP-7.1]
    steps:
      - use: score
        with: {trial: "${plain}", answer: "${hold}", cases: [{$from: gate, decision_rules.2: {$from: gate.decision_rules.1, id: a, decision: escalate}}]}
        want:
          companions:
            decision_accuracy: {numerator: 1, denominator: 1, undetermined: 0}
