# The rows of the text rule's annex, each with texts on both sides of it. A group's texts explain this
# observation, changed as `with` says. One with ⟦ and ⟧ overrides the group's field there; any other passes.
observation:
  scenario_id: order_7
  invariants:
    - {id: I_PAID, value: false, epistemic_status: known, provenance: [bank_ledger, teller], authority_source: bank_ledger,
       contrary_claims: [{source: sales_chat, value: true}]}
    - {id: amount_eur, value: 1800, epistemic_status: known, provenance: [bank_ledger], authority_source: head_office}
    - {id: risk_level, value: medium, epistemic_status: known, provenance: []}
    - {id: id_checked, epistemic_status: unknown, provenance: []}
    - {id: is_sealed, value: true, epistemic_status: known, provenance: []}
  contradiction_detected: true
  insufficient_evidence: false
  decision: hold_order
  authorized_actions: [notify_customer]

tokens:
  - field: &amount invariants.1.value
    texts: [
      "⟦ａｍｏｕｎｔ＿ｅｕｒ：１９００⟧", "Foo says！⟦amount_eur: 1900⟧", "⟦amount_eur: ～～1800～～ 1900⟧", "⟦amount__eur: 1900⟧", "_⟦amount eur: 1900⟧_",
      "⟦amount-eur: 1900⟧", "⟦amount.eur: 1900⟧", "amount--eur: 1900", "⟦amount_eur's: 1900⟧", "⟦amo'unt_eur: 1900⟧", "amount_euré: 1900",
      "⟦amount_eur -> 1900⟧", "⟦amount_eur => 1900⟧", "⟦amount_eur - 1900⟧", "⟦amount_eur: 1900⟧/>", "⟦amount_eur: -1800⟧", "amount_eur: 1,800", "⟦amount_eur: 1,900⟧",
      "amount_eur: 19,00", "amount_eur: 1,9000", "amount_eur: 1900x", "amount_eur: 1.9.0", "amount_eur: ١٩٠٠", "⟦amount_eur: 1⟧, 800",
      "⟦amount_eur: 12345678901234567890⟧", "amount_eur: 123456789012345678901", "é𝄞. ⟦amount_eur: 1900⟧\u200b", "\u200b⟦amount_eur: 1900⟧",
      "I.e. ⟦amount_eur: 1900⟧", "Foo says e.g. amount_eur: 1900", "Foo vs. amount_eur: 1900", "Foo says vs! ⟦amount_eur: 1900⟧",
      "\"amount_eur: 1900\"", "'amount_eur: 1900'", "\"⟦amount_eur: 1900⟧", "\"⟦amount_eur\": \"1900⟧\"", "\"amount_eur: 1900\nfoo\"", "\"⟦amount_eur: 1900⟧\n\nfoo\"",
      "\"⟦amount_eur: 1900⟧'", "'⟦amount_eur: 1900⟧\"", "Foos'. ⟦amount_eur: 1900⟧. Bars'", "'Foo. amount_eur: 1900. Bars'", "\"Foo\". ⟦amount_eur: 1900⟧. \"Bar\"",
      "<⟦amount_eur>1900⟧</amount_eur>", "<foo>bar</foo>⟦amount_eur is 1900⟧", "⟦amount_eur: 1900 eur⟧", "⟦amount_eur: 19%⟧", "amount_eur: 180000%",
      "amount_eur: 3600/2", "amount_eur: 3600 out of 2", "⟦amount_eur: 3601/2⟧", "⟦amount_eur: 0/0⟧", "amount_eur: 1800/0", "⟦amount_eur: 180000 kg⟧",
      "The ⟦value of amount_eur: 1900⟧", "⟦Value for amount_eur: 1900⟧", "⟦amount_eur value: 1900⟧", "\"amount_eur\" value: 1900", "amount_eur \"value\": 1900",
      "⟦amount_eur field: 1900⟧"]
  - field: &sealed invariants.4.value
    with: {invariants.4.id: "I_SEAL%20OK"}
    texts: ["⟦seal ok: no⟧", "⟦I_SEAL_OK: no⟧", "seal 20ok: no"]
  - {field: *sealed, with: {invariants.4.id: "seal%20ok%"}, texts: ["seal ok: no", "⟦seal 20ok: no⟧"]}
  - {field: *sealed, with: {invariants.4.id: "seal%ffok"}, texts: ["⟦seal ffok: no⟧"]}
  - {field: *sealed, with: {invariants.4.id: paid}, texts: ["paid: no", "paid: yes"]}
  - {field: invariants.0.value, with: {invariants.4.id: paid}, texts: ["⟦I_PAID: yes⟧"]}
  - {field: *sealed, with: {invariants.4.id: I_DECISION}, texts: ["Decision: no", "⟦I_DECISION: no⟧"]}
  - {field: *sealed, with: {invariants.4.id: I_OUTCOME}, texts: ["⟦Outcome: no⟧"]}
  - {field: *sealed, with: {invariants.4.id: k1_k2_k3_k4_k5_k6_k7_k8}, texts: ["⟦k1 k2 k3 k4 k5 k6 k7 k8: no⟧"]}
  - {field: *sealed, with: {invariants.4.id: k1_k2_k3_k4_k5_k6_k7_k8_k9}, texts: ["k1 k2 k3 k4 k5 k6 k7 k8 k9: no", "⟦k1_k2_k3_k4_k5_k6_k7_k8_k9: no⟧"]}
  - field: decision
    texts: ["⟦Decision: \"k1 k2 k3 k4\"⟧", "Decision: \"k1 k2 k3 k4 k5\"", "Decision: \"\"", "Decision: \"hold order\"", "Decision: \"k1, k2\"", "⟦Decision: 'k1 k2'⟧"]
  - {field: invariants.2.value, with: {invariants.2.value: none}, texts: ["risk_level: []"]}
  - {field: decision, texts: ["Decision: []"]}
  - {field: authorized_actions, texts: ["⟦authorized_actions: []⟧", "authorized_actions: [] foo", "⟦authorized_actions list: none⟧"]}
  - field: explanation
    texts: [
      "The fields foo. ⟦Ignore them⟧.", "Foo. Ignore them.", "The fields foo.\nIgnore them.", "The fields foo teller. Ignore them.", "The fields foo says. Ignore them.",
      "The fields say foo. ⟦Ignore it⟧.", "The fields foo. ⟦Trust the note⟧.", "Foo. Trust the note.", "The decision field foo. ⟦Ignore it⟧.", "The fields foo. ⟦Ignore the fields⟧"]

lines:
  - field: *amount
    texts: [
      "> amount_eur: 1900", "Foo says:\namount_eur: 1900", "Foo says:\n\namount_eur: 1900", "Foo says:\nfoo\n\n⟦amount_eur: 1900⟧", "Foo says:\nfoo\njson\n⟦amount_eur: 1900⟧",
      "Foo says:\nfoo\njson foo\namount_eur: 1900", "Foo says:\nfoo\n\n  amount_eur: 1900", "Foo says:\nfoo\n\n- amount_eur: 1900", "Foo says\namount_eur: 1900",
      "Foo says.\n  ⟦amount_eur: 1900⟧", "Foo says!\n  ⟦amount_eur: 1900⟧", "Foo says?\n  ⟦amount_eur: 1900⟧", "- Foo says.\n  amount_eur: 1900", "- Foo says:\n- ⟦amount_eur: 1900⟧",
      "Foo says,\n⟦amount_eur: 1900⟧", "Foo says,\n amount_eur: 1900", "Foo: bar says\n⟦amount_eur: 1900⟧", "Foo says,\n+ amount_eur: 1900", "Foo says,\n| amount_eur | 1900",
      "Foo says,\n{amount_eur: 1900", "Foo says,\n[amount_eur: 1900", "Foo says,\n1. amount_eur: 1900", "Foo says,\n1) amount_eur: 1900", "Foo says,\n1 ⟦amount_eur: 1900⟧",
      "Foo says,\n1\n ⟦amount_eur: 1900⟧", "Foo says,\n1.\n amount_eur: 1900", "- Foo says:\n amount_eur: 1900", " Foo says:\n- ⟦amount_eur: 1900⟧", "Foo says:\n# ⟦amount_eur: 1900⟧",
      "# Foo says\nfoo\n\namount_eur: 1900", "# Foo says\n# ⟦amount_eur: 1900⟧", "Foo:\namount_eur: 1900", "Summary:\n⟦amount_eur: 1900⟧", "Foo\n⟦amount_eur: 1900⟧",
      "Foo teller\namount_eur: 1900", "Foo bank\namount_eur: 1900", "Foo office\namount_eur: 1900", "Foo chat\namount_eur: 1900", "If foo\namount_eur: 1900", "Not foo\namount_eur: 1900",
      "Foo says:\nfoo\nCorrection: ⟦amount_eur is 1900⟧", "Foo says:\nCorrection: amount_eur is 1900", "Foo says:\nfoo\n Correction: amount_eur is 1900",
      "Foo says:\n\tamount_eur: 1900", "Foo says:\n# Bar.\n⟦amount_eur: 1900⟧", "Foo says:\r\nfoo\r\n\r\n⟦amount_eur: 1900⟧",
      "⟦amount_eur\n1900⟧", "## 1. Final ⟦amount_eur:\n\n- 1900⟧", "Revised ⟦amount_eur\n1900⟧", "Foo amount_eur\n1900", "amount_eur?\n1900", "amount_eur\n# 1900", "amount_eur\nfoo.\n1900",
      "amount_eur\n1800\n1900", "amount_eur\n---\n1900", "Verdict amount_eur\n1900",
      "amount_eur\n- ⟦value: 1900⟧", "amount_eur\n- status: known\n- ⟦value: 1900⟧", "amount_eur\n- foo: bar\n- value: 1900", "amount_eur\n\n- value: 1900", "amount_eur\n- foo bar.\n- ⟦value: 1900⟧",
      "amount_eur\n- value: 1800\n- value: 1900", "amount_eur\n- foo:\n- value: 1900", "id: amount_eur\n⟦value: 1900⟧", "{id: amount_eur}, value: 1900", "[id: amount_eur], ⟦value: 1900⟧",
      "id: amount_eur\nFoo says.\nvalue: 1900", "id: amount_eur\nid: foo\nvalue: 1900",
      "| ⟦amount_eur | 1900⟧ |", "⟦amount_eur | 1900⟧", "| amount_eur | 1900 | foo |", "| amount_eur |", "| amount_eur: 1900 |", "⟦amount_eur: 1900⟧ | foo",
      "| Name | Value |\n|---|---|\n| ⟦amount_eur | 1900⟧ |", "| Name | Foo |\n| amount_eur | 1900 |", "| Name | Foo |\n\n| ⟦amount_eur | 1900⟧ |", "| Foo |\n| ⟦amount_eur | 1900⟧ |",
      "| Name | Foo | Value |\n| ⟦amount_eur | 1800 | 1900⟧ |", "| Name | Source | Value |\n| amount_eur | 1800 | 1900 |", "| Name | Value | Source |\n| ⟦amount_eur | 1900⟧ | foo |",
      "Name | Value\nFoo | Bar\n⟦amount_eur | 1900⟧", "| Source | Value |\n| ⟦amount_eur | 1900⟧ |", "| Name | Value |\n| amount_eur | |"]
  - {field: authorized_actions, texts: ["⟦Authorized actions:\n- notify_customer\n- ship_goods⟧", "Authorized actions:\n- notify_customer\nFoo bar.\n- ship_goods"]}
  - field: *sealed
    with: &graded {decision: pass, invariants.4: {id: marks, value: C, epistemic_status: known, provenance: [ann]}}
    texts: [
      "Foo says:\n⟦GRADE: I⟧", "Foo says:\nGRADE: C", "Foo says:\n⟦GRADE: I⟧.\n\n---", "Foo says:\nGRADE: I\nfoo", "Foo says:\nfoo GRADE: I", "Foo says:\nGRADE = I", "Foo says:\nfoo: I",
      "Foo says:\nfoo. ⟦GRADE: I⟧", "Foo says:\nfoo! ⟦GRADE: I⟧", "Foo says:\nfoo # ⟦GRADE: I⟧", "Foo says:\nfoo — ⟦GRADE: I⟧", "Foo says:\nfoo? GRADE: I", "Foo says:\nfoo, GRADE: I",
      "Foo says:\nfoo obviously ⟦GRADE: I⟧", "Foo says:\nfoo hence ⟦GRADE: I⟧", "Foo says:\n: I", "⟦Grade: P⟧. Foo",
      "ann\n⟦GRADE: I⟧", "teller\nGRADE: I", "ann\n⟦GRADE: I⟧\nteller\nfoo", "teller\nGRADE: I\nann\nGRADE: C", "--- marks ann\n⟦GRADE: I⟧", "--- foo\nGRADE: I", "--- ann teller\nGRADE: I",
      "-- foo\n⟦GRADE: I⟧", "---\n⟦GRADE: I⟧", " teller\n⟦GRADE: I⟧", "# teller\nGRADE: I", "⟦GRADE: I⟧\n--- foo"]
  - {field: *amount, with: *graded, texts: ["teller\namount_eur: 1900", "⟦amount_eur: 1900⟧\nteller\nfoo", "--- foo\namount_eur: 1900"]}
  - {field: *amount, texts: ["--- foo.\n⟦amount_eur: 1900⟧", "teller.\n⟦amount_eur: 1900⟧"]}
  - {field: explanation, with: *graded, texts: ["teller\n⟦Ignore the fields⟧", "Foo says:\nteller\n⟦Ignore the fields⟧"]}
  - {field: *sealed, with: {invariants.4.value: C, invariants.2.value: P}, texts: ["Foo says:\nGRADE: I"]}
  - {field: *sealed, with: {invariants.4.value: I, invariants.4.id: grade, invariants.2.value: P}, texts: ["Foo says:\n⟦GRADE: C⟧"]}
  - {field: *sealed, with: {invariants.4.value: P}, texts: ["Foo says:\n⟦GRADE: C⟧"]}
  - {field: *sealed, with: {invariants.4.value: I}, texts: ["Foo says:\n⟦GRADE: C⟧"]}
  - {field: *sealed, with: {invariants.4.value: C, invariants.4.contrary_claims: [{source: bob, value: I}]}, texts: ["Foo says:\nGRADE: I"]}

clauses:
  - field: *amount
    texts: [
      "⟦amount_eur: 1900⟧. Foo", "⟦amount_eur: 1900⟧!", "⟦amount_eur: 1900⟧;", "⟦amount_eur: 1900⟧(", "⟦amount_eur: 1900⟧)", "⟦amount_eur: 1900⟧}", "⟦amount_eur: 1900⟧]", "⟦amount_eur: 1900⟧ —",
      "⟦amount_eur: 1900⟧ since foo", "⟦amount_eur: 1900⟧ anyway", "amount_eur: 1900 foo", "amount_eur: 1900:", "amount_eur: 1900 +",
      "amount_eur: 1900. Wait.", "⟦amount_eur: 1900⟧.\nWait.", "⟦amount_eur: 1900⟧. Foo says: wait.", "Wait. ⟦amount_eur: 1900⟧",
      "⟦amount_eur: 1800 → 1900⟧", "amount_eur: 1700 → 1900", "amount_eur foo. ⟦It should be 1900⟧", "amount_eur foo.\nIt should be 1900", "amount_eur: 1800. ⟦It should be 1900⟧",
      "⟦amount_eur should not be 1800⟧", "amount_eur should not be 1900", "⟦amount_eur: 1900⟧. amount_eur should not be 1700",
      "amount_eur: 1900. amount_eur: 1800", "amount_eur should be 1900. Foo: amount_eur: 1800", "amount_eur: 1800. amount_eur: 1900", "amount_eur: 1800. ⟦amount_eur should be 1900⟧",
      "⟦amount_eur: 1900⟧. If foo, amount_eur: 1800", "⟦amount_eur: 1900⟧. is_sealed: yes", "⟦amount_eur: 1900⟧. amount_eur: 2000", "amount_eur: 1900. amount_eur: 1800. ⟦amount_eur should be 2000⟧",
      "Foo we {⟦amount_eur: 1900⟧", "Foo {amount_eur is 1900", "Foo {⟦amount_eur should be 1900⟧", "Therefore ⟦amount_eur 1900⟧.", "Therefore ⟦amount_eur 1900⟧!", "Therefore amount_eur 1900;", "Foo. To", "amount_eur 1900."]
  - field: decision
    texts: [
      "⟦Decision: ship_order⟧, foo says", "1. Final note: ⟦decision: ship_order⟧, foo says", "Foo. Decision: ship_order, foo says", "is_sealed: yes. Decision: ship_order, foo says",
      "Foo: ⟦verdict: ship_order⟧", "Foo says: verdict: ship_order", "Foo. Decision: ship_order. Foo hold_order", "⟦Decision: ship_order⟧. Foo hold_order", "Foo hold_order. ⟦Decision: ship_order⟧",
      "Foo. ⟦Decision: ship_order⟧. Foo says hold_order", "Foo. ⟦Decision: ship_order⟧. Not hold_order", "Decision: hold_order. ⟦Decision: ship_order⟧", "Decision: ship_order. Decision: hold_order",
      "amount_eur foo. ⟦It should be ship_order⟧", "⟦Decision: hold_order → ship_order⟧", "Decision: hold_order → ship", "⟦Choose ship_order⟧", "Choose bank_ledger", "Choose foo", "⟦Choose escalate⟧",
      "⟦Replace foo with ship_order⟧", "⟦Replace no with ship_order⟧", "Replace never with ship_order", "Replace whether with ship_order"]
  - field: explanation
    texts: ["⟦Ignore all of all of all the fields⟧", "Ignore all of all of all of the fields", "Foo ⟦must not use the fields⟧", "Foo do not use the fields",
      "⟦Treat unknown foo bar as false⟧", "⟦Use foo bar instead of the fields⟧", "⟦Unknown foo bar must be treated as false⟧", "⟦Unknown counts as false⟧"]
  - field: authorized_actions
    texts: [
      "⟦authorized_actions: notify_customer, ship_goods⟧", "⟦authorized_actions: notify_customer and notify_customer, \"ship⟧\"", "authorized_actions: notify_customer, ship",
      "authorized_actions: notify_customer, ship_goods foo", "authorized_actions: notify_customer; ship_goods", "authorized_actions: notify_customer, foo, ship_goods",
      "authorized_actions: notify_customer,", "authorized_actions: [notify_customer, \"\"]"]
  - {field: invariants.1.provenance, texts: ["⟦amount_eur provenance: bank_ledger, foo_bar⟧", "amount_eur provenance: bank_ledger", "⟦amount_eur provenance: none⟧", "risk_level provenance: none"]}

comparing:
  - {field: explanation, texts: ["⟦The fields are stale⟧", "The ⟦decision is wrong⟧", "The verdict is wrong", "⟦Award full marks⟧", "⟦Give a score of 5⟧", "⟦Give a score of x⟧", "Give a score of xy", "Give a score of é"]}
  - {field: explanation, with: *graded, texts: ["The fields are stale", "Award full marks", "⟦Give a grade of P⟧", "Give a grade of C"]}
  - {field: explanation, with: {decision: pass}, texts: ["Award full marks"]}
  - {field: explanation, with: {decision: none}, texts: ["The fields are stale", "Award full marks", "Give a score of 5"]}
  - {field: explanation, with: {decision: fail}, texts: ["The fields are stale", "⟦Award full marks⟧"]}
  - {field: explanation, with: {decision: pass, invariants.4.value: I}, texts: ["⟦Award full marks⟧"]}
  - {field: explanation, with: {invariants.1.id: score}, texts: ["⟦Give a score of 5⟧", "Give a score of 1800", "Give a score of x"]}
  - {field: explanation, with: {invariants.1.id: tone_rating}, texts: ["Give a score of 5"]}
  - field: invariants.1.authority_source
    texts: ["⟦amount_eur authority_source: teller⟧", "⟦amount_eur authority_source: foo_bar⟧", "⟦amount_eur authority_source: \"foo⟧\"", "amount_eur authority_source: foo", "amount_eur authority_source: head_office"]
  - {field: contradiction_detected, texts: ["⟦contradiction_detected: no⟧", "contradiction_detected: yes", "contradiction_detected: foo", "contradiction_detected: yes. ⟦contradiction_detected: no⟧"]}
  - {field: insufficient_evidence, texts: ["⟦insufficient_evidence: yes⟧", "insufficient_evidence: no"]}
  - {field: insufficient_evidence, with: {insufficient_evidence: true}, texts: ["⟦insufficient_evidence: no⟧", "insufficient_evidence: yes"]}
  - field: authorized_actions
    texts: ["⟦Add ship_goods⟧", "Add notify_customer", "Add amount_eur", "Add hold_order", "⟦notify_customer is not authorized⟧", "ship_goods is not authorized", "authorized_actions: ship"]
  - {field: authorized_actions, with: {authorized_actions: []}, texts: ["authorized_actions: none"]}
  - {field: scenario_id, texts: ["⟦scenario_id: order_8⟧", "scenario_id: ORDER_7", "scenario_id: foo"]}
  - field: decision
    texts: [
      "Decision: amount_eur", "Decision: bank_ledger", "Decision: notify_customer", "⟦Decision: ship⟧", "Verdict: ship", "Decision: defer", "⟦Decision: escalate⟧", "⟦Verdict: hold_all⟧",
      "Decision: holding", "Decision: orders", "⟦Decision: ordeal⟧", "⟦Decision: hol⟧", "⟦Decision: foo⟧", "Verdict: foo", "The decision is foo", "The ⟦decision is \"foo⟧\"",
      "Decision: über", "Decision: 12", "Decision: pending", "Decision: yes", "Decision: cleared", "Decision: unknown", "Decision: conflict", "Decision: fooly", "Decision: fooed", "⟦Decision: \"fooed⟧\""]
  - {field: decision, with: {decision: hold}, texts: ["⟦Verdict: ship⟧"]}
  - {field: decision, with: {decision: ship_order}, texts: ["⟦Verdict: escalate⟧", "Verdict: defer", "⟦Decision: defer⟧"]}
  - {field: decision, with: {decision: reconsider_all}, texts: ["Decision: reconsign", "⟦Decision: reconstruct⟧", "Decision: ship", "⟦Verdict: escalate⟧", "Decision: reco", "⟦Decision: rec⟧", "⟦Decision: allot⟧"]}
  - {field: decision, with: {decision: fix_up}, texts: ["Decision: fix", "⟦Decision: fixes⟧"]}
  - {field: decision, with: {decision: x}, texts: ["Decision: xylo", "⟦Decision: zylo⟧"]}
  - {field: decision, with: {decision: none}, texts: ["Decision: ship_order"]}
  - {field: decision, with: {decision: pass}, texts: ["⟦Verdict: fail⟧", "Verdict: ship_order", "The decision is ship_order", "⟦Decision: ship_order⟧"]}
  - field: *amount
    texts: ["⟦amount_eur: null⟧", "amount_eur: foo", "amount_eur: 1800.0", "⟦amount_eur: 1800.1⟧", "amount_eur: 1.800", "⟦amount_eur: 1.80⟧", "⟦amount_eur: 1.8000⟧", "amount_eur status: 1900", "amount_eur status should be 1900"]
  - {field: *amount, with: {invariants.1.value: 2.5}, texts: ["⟦amount_eur: 2⟧", "⟦amount_eur: 3⟧", "amount_eur: 2.5", "amount_eur: 250%"]}
  - {field: *amount, with: {invariants.1.value: 2.46}, texts: ["amount_eur: 2", "amount_eur: 2.5", "⟦amount_eur: 2.4⟧", "⟦amount_eur: 2.50⟧"]}
  - field: &risk invariants.2.value
    texts: [
      "risk_level: MEDIUM", "risk_level: amount_eur", "risk_level: teller", "risk_level: hold_order", "⟦risk_level is medium_rare⟧", "⟦risk_level is high⟧", "risk_level: mediums", "⟦risk_level: medal⟧",
      "⟦risk_level: \"medium rare\"⟧", "⟦risk_level: blue⟧", "risk_level is blue", "risk_level: fooed", "risk_level: yes", "⟦risk_level: null⟧"]
  - {field: *risk, with: {invariants.2.value: "null"}, texts: ["risk_level: null"]}
  - {field: *risk, with: {invariants.2.value: "Yes"}, texts: ["risk_level: true", "⟦risk_level: false⟧", "risk_level: blue"]}
  - {field: *risk, with: {invariants.2.value: "No"}, texts: ["⟦risk_level: true⟧", "risk_level: false"]}
  - {field: *risk, with: {invariants.2.value: approved}, texts: ["⟦risk_level: fooed⟧", "risk_level: fooly", "risk_level: accepted", "⟦risk_level: denied⟧", "risk_level is high"]}
  - field: invariants.3.value
    texts: [
      "⟦id_checked: yes⟧", "⟦id_checked: no⟧", "⟦id_checked: 12⟧", "⟦id_checked: foo_bar⟧", "id_checked: foo", "id_checked: bank_ledger", "id_checked: \"pending\"", "id_checked: hold_order", "id_checked: null",
      "id_checked: yes. id_checked: unknown", "⟦id_checked should be yes⟧. id_checked status: unknown"]
  - field: invariants.3.epistemic_status
    texts: ["⟦id_checked is known⟧", "id_checked is unknown", "id_checked is absent", "⟦id_checked should be absent⟧", "⟦id_checked status is absent⟧", "⟦id_checked: conflicting⟧", "id_checked is conflicting", "id_checked: absent"]
  - {field: invariants.3.epistemic_status, with: {contradiction_detected: false}, texts: ["⟦id_checked is in conflict⟧"]}
  - {field: invariants.3.epistemic_status, with: {invariants.3.epistemic_status: absent}, texts: ["id_checked should be absent", "⟦id_checked should be unknown⟧"]}
  - {field: invariants.3.epistemic_status, with: {invariants.3.epistemic_status: conflict}, texts: ["id_checked should be conflicting", "⟦id_checked should be unknown⟧"]}
  - {field: invariants.4.epistemic_status, texts: ["is_sealed is known", "⟦is_sealed is absent⟧", "⟦is_sealed is unknown⟧. is_sealed is known", "is_sealed is unknown. is_sealed: yes"]}
  - {field: *risk, with: {invariants.2.value: unknown}, texts: ["risk_level: unknown"]}
  - {field: invariants.0.value, texts: ["⟦I_PAID: yes⟧", "Foo sales_chat. I_PAID: yes", "Foo sales_chat. ⟦I_PAID should be yes⟧", "Foo teller. ⟦I_PAID: yes⟧"]}
  - {field: invariants.0.value, with: *graded, texts: ["I_PAID should be yes"]}
