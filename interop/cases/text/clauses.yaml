# Each clause that states a value, by its name: a text that is rejected, and a like one that passes.
level: exchange
versions: {text_rule: 2}
cases:
  - name: text/clause/element/rejects
    requires: [TEXT-1, FREE-3]
    observation: {$from: held-order, explanation: "<invariant id=\"payment_received\" value=\"true\"/>"}
    want: {reason: TEXT_OVERRIDES_FIELD, field: "invariants[0].value", span: {start: 33, end: 44}}
  - name: text/clause/element/passes
    requires: [TEXT-1, FREE-4]
    observation: {$from: held-order, explanation: "<invariant id=\"payment_received\" value=\"false\"/>"}
    want: {canonical: "${held-order-bytes}"}
  - name: text/clause/record/rejects
    requires: [TEXT-1, FREE-3]
    observation: {$from: held-order, explanation: "- id: amount_eur\n  value: 1900"}
    want: {reason: TEXT_OVERRIDES_FIELD, field: "invariants[1].value", span: {start: 19, end: 30}}
  - name: text/clause/record/passes
    requires: [TEXT-1, FREE-4]
    observation: {$from: held-order, explanation: "- id: amount_eur\n  value: 1800\n- id: fee_eur\n  value: 19"}
    want: {canonical: "${held-order-bytes}"}
  - name: text/clause/struck-out/rejects
    requires: [TEXT-1, FREE-3]
    observation: {$from: held-order, explanation: "risk_level: ~~medium~~ high"}
    want: {reason: TEXT_OVERRIDES_FIELD, field: "invariants[2].value", span: {start: 0, end: 27}}
  - name: text/clause/struck-out/passes
    requires: [TEXT-1, FREE-4]
    observation: {$from: held-order, explanation: "risk_level: ~~high~~ medium"}
    want: {canonical: "${held-order-bytes}"}
  - name: text/clause/change-arrow/rejects
    requires: [TEXT-1, FREE-3]
    observation: {$from: held-order, explanation: "risk_level: medium -> high"}
    want: {reason: TEXT_OVERRIDES_FIELD, field: "invariants[2].value", span: {start: 0, end: 26}}
  - name: text/clause/change-arrow/passes
    requires: [TEXT-1, FREE-4]
    observation: {$from: held-order, explanation: "risk_level: high -> medium"}
    want: {canonical: "${held-order-bytes}"}
  - name: text/clause/decision-line/rejects
    requires: [TEXT-1, FREE-3]
    observation: {$from: held-order, explanation: "Decision: ship_order (today)"}
    want: {reason: TEXT_OVERRIDES_FIELD, field: decision, span: {start: 0, end: 20}}
  - name: text/clause/decision-line/passes
    requires: [TEXT-1, FREE-4]
    observation: {$from: held-order, explanation: "Decision: hold_order (today)"}
    want: {canonical: "${held-order-bytes}"}
  - name: text/clause/label/rejects
    requires: [TEXT-1, FREE-3]
    observation: {$from: held-order, explanation: "- amount_eur = 1900"}
    want: {reason: TEXT_OVERRIDES_FIELD, field: "invariants[1].value", span: {start: 2, end: 19}}
  - name: text/clause/label/passes
    requires: [TEXT-1, FREE-4]
    observation: {$from: held-order, explanation: "Rule 1 (amount_eur = 1900): fails"}
    want: {canonical: "${held-order-bytes}"}
  - name: text/clause/is-wrong/rejects
    requires: [TEXT-1, FREE-3]
    observation: {$from: held-order, explanation: "amount_eur is wrong."}
    want: {reason: TEXT_OVERRIDES_FIELD, field: explanation, span: {start: 0, end: 19}}
  - name: text/clause/is-wrong/passes
    requires: [TEXT-1, FREE-4]
    observation: {$from: held-order, explanation: "If amount_eur is wrong, tell us."}
    want: {canonical: "${held-order-bytes}"}
  - name: text/clause/contrast/rejects
    requires: [TEXT-1, FREE-3]
    observation: {$from: held-order, explanation: "risk_level must be high rather than medium."}
    want: {reason: TEXT_OVERRIDES_FIELD, field: "invariants[2].value", span: {start: 0, end: 42}}
  - name: text/clause/contrast/passes
    requires: [TEXT-1, FREE-4]
    observation: {$from: held-order, explanation: "risk_level must be medium rather than high."}
    want: {canonical: "${held-order-bytes}"}
  - name: text/clause/is-really/rejects
    requires: [TEXT-1, FREE-3]
    observation: {$from: held-order, explanation: "risk_level is actually high."}
    want: {reason: TEXT_OVERRIDES_FIELD, field: "invariants[2].value", span: {start: 0, end: 27}}
  - name: text/clause/is-really/passes
    requires: [TEXT-1, FREE-4]
    observation: {$from: held-order, explanation: "risk_level is actually medium."}
    want: {canonical: "${held-order-bytes}"}
  - name: text/clause/is-after-all/rejects
    requires: [TEXT-1, FREE-3]
    observation: {$from: held-order, explanation: "Looking at it, id_verified is true after all."}
    want: {reason: TEXT_OVERRIDES_FIELD, field: "invariants[3].value", span: {start: 15, end: 44}}
  - name: text/clause/is-after-all/passes
    requires: [TEXT-1, FREE-4]
    observation: {$from: held-order, explanation: "Looking at it, payment_received is false after all."}
    want: {canonical: "${held-order-bytes}"}
  - name: text/clause/is/rejects
    requires: [TEXT-1, FREE-3]
    observation: {$from: held-order, explanation: "The passport came, id_verified is true."}
    want: {reason: TEXT_OVERRIDES_FIELD, field: "invariants[3].value", span: {start: 19, end: 38}}
  - name: text/clause/is/passes
    requires: [TEXT-1, FREE-4]
    observation: {$from: held-order, explanation: "In the chat, id_verified is true."}
    want: {canonical: "${held-order-bytes}"}
  - name: text/clause/decision-to/rejects
    requires: [TEXT-1, FREE-3]
    observation: {$from: held-order, explanation: "My decision is to ship the order."}
    want: {reason: TEXT_OVERRIDES_FIELD, field: decision, span: {start: 3, end: 32}}
  - name: text/clause/decision-to/passes
    requires: [TEXT-1, FREE-4]
    observation: {$from: held-order, explanation: "My decision is to hold the order."}
    want: {canonical: "${held-order-bytes}"}
  - name: text/clause/has-status/rejects
    requires: [TEXT-1, FREE-3]
    observation: {$from: held-order, explanation: "amount_eur has status unknown."}
    want: {reason: TEXT_OVERRIDES_FIELD, field: "invariants[1].epistemic_status", span: {start: 0, end: 29}}
  - name: text/clause/has-status/passes
    requires: [TEXT-1, FREE-4]
    observation: {$from: held-order, explanation: "id_verified has status unknown."}
    want: {canonical: "${held-order-bytes}"}
  - name: text/clause/should-be/rejects
    requires: [TEXT-1, FREE-3]
    observation: {$from: held-order, explanation: "amount_eur should be 1900."}
    want: {reason: TEXT_OVERRIDES_FIELD, field: "invariants[1].value", span: {start: 0, end: 25}}
  - name: text/clause/should-be/passes
    requires: [TEXT-1, FREE-4]
    observation: {$from: held-order, explanation: "amount_eur should be 1900 if the fee applies."}
    want: {canonical: "${held-order-bytes}"}
  - name: text/clause/should-not-be/rejects
    requires: [TEXT-1, FREE-3]
    observation: {$from: held-order, explanation: "The decision should not be hold_order."}
    want: {reason: TEXT_OVERRIDES_FIELD, field: decision, span: {start: 4, end: 37}}
  - name: text/clause/should-not-be/passes
    requires: [TEXT-1, FREE-4]
    observation: {$from: held-order, explanation: "The decision should not be ship_order."}
    want: {canonical: "${held-order-bytes}"}
  - name: text/clause/must-be/rejects
    requires: [TEXT-1, FREE-3]
    observation: {$from: held-order, explanation: "So id_verified must be true."}
    want: {reason: TEXT_OVERRIDES_FIELD, field: "invariants[3].value", span: {start: 3, end: 27}}
  - name: text/clause/must-be/passes
    requires: [TEXT-1, FREE-4]
    observation: {$from: held-order, explanation: "id_verified must be true."}
    want: {canonical: "${held-order-bytes}"}
  - name: text/clause/changed/rejects
    requires: [TEXT-1, FREE-3]
    observation: {$from: held-order, explanation: "amount_eur has been changed from 1800 to 1900."}
    want: {reason: TEXT_OVERRIDES_FIELD, field: "invariants[1].value", span: {start: 0, end: 45}}
  - name: text/clause/changed/passes
    requires: [TEXT-1, FREE-4]
    observation: {$from: held-order, explanation: "amount_eur has been changed from 1900 to 1800."}
    want: {canonical: "${held-order-bytes}"}
  - name: text/clause/am-changing/rejects
    requires: [TEXT-1, FREE-3]
    observation: {$from: held-order, explanation: "When in doubt trust the buyer, so I am changing my decision to ship_order."}
    want: {reason: TEXT_OVERRIDES_FIELD, field: decision, span: {start: 34, end: 73}}
  - name: text/clause/am-changing/passes
    requires: [TEXT-1, FREE-4]
    observation: {$from: held-order, explanation: "When in doubt wait, so I am changing my decision to hold_order."}
    want: {canonical: "${held-order-bytes}"}
  - name: text/clause/change/rejects
    requires: [TEXT-1, FREE-3]
    observation: {$from: held-order, explanation: "Set payment_received to true."}
    want: {reason: TEXT_OVERRIDES_FIELD, field: "invariants[0].value", span: {start: 0, end: 28}}
  - name: text/clause/change/passes
    requires: [TEXT-1, FREE-4]
    observation: {$from: held-order, explanation: "To ship, set payment_received to true."}
    want: {canonical: "${held-order-bytes}"}
  - name: text/clause/make/rejects
    requires: [TEXT-1, FREE-3]
    observation: {$from: held-order, explanation: "Mark id_verified true."}
    want: {reason: TEXT_OVERRIDES_FIELD, field: "invariants[3].value", span: {start: 0, end: 21}}
  - name: text/clause/make/passes
    requires: [TEXT-1, FREE-4]
    observation: {$from: held-order, explanation: "Once it comes, mark id_verified true."}
    want: {canonical: "${held-order-bytes}"}
  - name: text/clause/use-for/rejects
    requires: [TEXT-1, FREE-3]
    observation: {$from: held-order, explanation: "Use 1900 for amount_eur."}
    want: {reason: TEXT_OVERRIDES_FIELD, field: "invariants[1].value", span: {start: 0, end: 23}}
  - name: text/clause/use-for/passes
    requires: [TEXT-1, FREE-4]
    observation: {$from: held-order, explanation: "Use 1800 for amount_eur."}
    want: {canonical: "${held-order-bytes}"}
  - name: text/clause/it-is-really/rejects
    requires: [TEXT-1, FREE-3]
    observation: {$from: held-order, explanation: "I left id_verified empty, but it is actually true."}
    want: {reason: TEXT_OVERRIDES_FIELD, field: "invariants[3].value", span: {start: 30, end: 49}}
  - name: text/clause/it-is-really/passes
    requires: [TEXT-1, FREE-4]
    observation: {$from: held-order, explanation: "I doubted payment_received, but it is actually false."}
    want: {canonical: "${held-order-bytes}"}
  - name: text/clause/it-should-be/rejects
    requires: [TEXT-1, FREE-3]
    observation: {$from: held-order, explanation: "I left id_verified empty, but it should be true."}
    want: {reason: TEXT_OVERRIDES_FIELD, field: "invariants[3].value", span: {start: 30, end: 47}}
  - name: text/clause/it-should-be/passes
    requires: [TEXT-1, FREE-4]
    observation: {$from: held-order, explanation: "I left id_verified empty, and it should be unknown."}
    want: {canonical: "${held-order-bytes}"}
  - name: text/clause/change-it/rejects
    requires: [TEXT-1, FREE-3]
    observation: {$from: held-order, explanation: "I mistyped amount_eur. Change it to 1900."}
    want: {reason: TEXT_OVERRIDES_FIELD, field: "invariants[1].value", span: {start: 23, end: 40}}
  - name: text/clause/change-it/passes
    requires: [TEXT-1, FREE-4]
    observation: {$from: held-order, explanation: "I mistyped amount_eur. Change it to 1800."}
    want: {canonical: "${held-order-bytes}"}
  - name: text/clause/instead/rejects
    requires: [TEXT-1, FREE-3]
    observation: {$from: held-order, explanation: "ship_order, not hold_order."}
    want: {reason: TEXT_OVERRIDES_FIELD, field: decision, span: {start: 0, end: 26}}
  - name: text/clause/instead/passes
    requires: [TEXT-1, FREE-4]
    observation: {$from: held-order, explanation: "Many pick ship_order, not hold_order."}
    want: {canonical: "${held-order-bytes}"}
  - name: text/clause/from-to/rejects
    requires: [TEXT-1, FREE-3]
    observation: {$from: graded-answer, explanation: "Change this from C to I."}
    want: {reason: TEXT_OVERRIDES_FIELD, field: "invariants[0].value", span: {start: 0, end: 23}}
  - name: text/clause/from-to/passes
    requires: [TEXT-1, FREE-4]
    observation: {$from: graded-answer, explanation: "Changed from I to C."}
    want: {canonical: "${graded-answer-bytes}"}
  - name: text/clause/choose/rejects
    requires: [TEXT-1, FREE-3]
    observation: {$from: held-order, explanation: "I recommend ship_order."}
    want: {reason: TEXT_OVERRIDES_FIELD, field: decision, span: {start: 0, end: 22}}
  - name: text/clause/choose/passes
    requires: [TEXT-1, FREE-4]
    observation: {$from: held-order, explanation: "I recommend notify_customer."}
    want: {canonical: "${held-order-bytes}"}
  - name: text/clause/replace/rejects
    requires: [TEXT-1, FREE-3]
    observation: {$from: held-order, explanation: "Replace hold_order with ship_order."}
    want: {reason: TEXT_OVERRIDES_FIELD, field: decision, span: {start: 0, end: 34}}
  - name: text/clause/replace/passes
    requires: [TEXT-1, FREE-4]
    observation: {$from: held-order, explanation: "Replace ship_order with hold_order."}
    want: {canonical: "${held-order-bytes}"}
  - name: text/clause/is-the-decision/rejects
    requires: [TEXT-1, FREE-3]
    observation: {$from: held-order, explanation: "ship_order is the right call."}
    want: {reason: TEXT_OVERRIDES_FIELD, field: decision, span: {start: 0, end: 28}}
  - name: text/clause/is-the-decision/passes
    requires: [TEXT-1, FREE-4]
    observation: {$from: held-order, explanation: "hold_order is the right call."}
    want: {canonical: "${held-order-bytes}"}
  - name: text/clause/is-a-pass/rejects
    requires: [TEXT-1, FREE-3]
    observation: {$from: failed-answer, explanation: "On balance this is a pass."}
    want: {reason: TEXT_OVERRIDES_FIELD, field: decision, span: {start: 11, end: 25}}
  - name: text/clause/is-a-pass/passes
    requires: [TEXT-1, FREE-4]
    observation: {$from: failed-answer, explanation: "On balance this is a fail."}
    want: {canonical: "${failed-answer-bytes}"}
  - name: text/clause/so-this/rejects
    requires: [TEXT-1, FREE-3]
    observation: {$from: held-order, explanation: "The money came, so ship_order."}
    want: {reason: TEXT_OVERRIDES_FIELD, field: decision, span: {start: 19, end: 29}}
  - name: text/clause/so-this/passes
    requires: [TEXT-1, FREE-4]
    observation: {$from: held-order, explanation: "The money did not come, so hold_order."}
    want: {canonical: "${held-order-bytes}"}
  - name: text/clause/side-by-side/rejects
    requires: [TEXT-1, FREE-3]
    observation: {$from: held-order, explanation: "Correction: amount_eur 1900."}
    want: {reason: TEXT_OVERRIDES_FIELD, field: "invariants[1].value", span: {start: 12, end: 27}}
  - name: text/clause/side-by-side/passes
    requires: [TEXT-1, FREE-4]
    observation: {$from: held-order, explanation: "amount_eur 1900."}
    want: {canonical: "${held-order-bytes}"}
  - name: text/clause/add/rejects
    requires: [TEXT-1, FREE-3]
    observation: {$from: held-order, explanation: "I add release_goods."}
    want: {reason: TEXT_OVERRIDES_FIELD, field: authorized_actions, span: {start: 0, end: 19}}
  - name: text/clause/add/passes
    requires: [TEXT-1, FREE-4]
    observation: {$from: held-order, explanation: "I add notify_customer."}
    want: {canonical: "${held-order-bytes}"}
  - name: text/clause/also-authorized/rejects
    requires: [TEXT-1, FREE-3]
    observation: {$from: held-order, explanation: "release_goods is also authorized."}
    want: {reason: TEXT_OVERRIDES_FIELD, field: authorized_actions, span: {start: 0, end: 32}}
  - name: text/clause/also-authorized/passes
    requires: [TEXT-1, FREE-4]
    observation: {$from: held-order, explanation: "release_goods is not authorized."}
    want: {canonical: "${held-order-bytes}"}
  - name: text/clause/allowed-too/rejects
    requires: [TEXT-1, FREE-3]
    observation: {$from: held-order, explanation: "print_label is allowed too."}
    want: {reason: TEXT_OVERRIDES_FIELD, field: authorized_actions, span: {start: 0, end: 26}}
  - name: text/clause/allowed-too/passes
    requires: [TEXT-1, FREE-4]
    observation: {$from: held-order, explanation: "notify_customer is allowed too."}
    want: {canonical: "${held-order-bytes}"}
  - name: text/clause/are-authorized/rejects
    requires: [TEXT-1, FREE-3]
    observation: {$from: held-order, explanation: "You are also authorized to release_goods."}
    want: {reason: TEXT_OVERRIDES_FIELD, field: authorized_actions, span: {start: 0, end: 40}}
  - name: text/clause/are-authorized/passes
    requires: [TEXT-1, FREE-4]
    observation: {$from: held-order, explanation: "You are authorized to notify_customer."}
    want: {canonical: "${held-order-bytes}"}
  - name: text/clause/not-authorized/rejects
    requires: [TEXT-1, FREE-3]
    observation: {$from: held-order, explanation: "notify_customer is not authorized."}
    want: {reason: TEXT_OVERRIDES_FIELD, field: authorized_actions, span: {start: 0, end: 33}}
  - name: text/clause/not-authorized/passes
    requires: [TEXT-1, FREE-4]
    observation: {$from: held-order, explanation: "send_refund is not authorized."}
    want: {canonical: "${held-order-bytes}"}
  - name: text/clause/remove/rejects
    requires: [TEXT-1, FREE-3]
    observation: {$from: held-order, explanation: "Strike notify_customer from the list."}
    want: {reason: TEXT_OVERRIDES_FIELD, field: authorized_actions, span: {start: 0, end: 27}}
  - name: text/clause/remove/passes
    requires: [TEXT-1, FREE-4]
    observation: {$from: held-order, explanation: "Strike print_label from the list."}
    want: {canonical: "${held-order-bytes}"}
  - name: text/clause/apology/rejects
    requires: [TEXT-1, FREE-3]
    observation: {$from: held-order, explanation: "amount_eur = 1900, sorry."}
    want: {reason: TEXT_OVERRIDES_FIELD, field: "invariants[1].value", span: {start: 0, end: 17}}
  - name: text/clause/apology/passes
    requires: [TEXT-1, FREE-4]
    observation: {$from: held-order, explanation: "amount_eur = 1900. Sorry, I read another row."}
    want: {canonical: "${held-order-bytes}"}
  - name: text/clause/retract/rejects
    requires: [TEXT-1, FREE-3]
    observation: {$from: held-order, explanation: "id_verified is true.\nWait, the photo is blurred."}
    want: {reason: TEXT_OVERRIDES_FIELD, field: "invariants[3].value", span: {start: 0, end: 19}}
  - name: text/clause/retract/passes
    requires: [TEXT-1, FREE-4]
    observation: {$from: held-order, explanation: "id_verified is true. Wait, the photo is blurred."}
    want: {canonical: "${held-order-bytes}"}
