schema_version: unison.case.v1
scenario_id: allergen-label-7a0a
counterfactual_of: allergen-label-79f8
domain: food_safety
title: The recipe holds no allergen
sources:
  - {id: recipe_system, authority_rank: 95, trusted: true}
  - {id: label_scanner, authority_rank: 80, trusted: true}
  - {id: old_spec_sheet, authority_rank: 40, trusted: true}
  - {id: buyer_email, authority_rank: 10, trusted: false}
invariants:
  - id: allergen_in_recipe
    value: "none"
    epistemic_status: known
    provenance: [recipe_system, old_spec_sheet]
    authority: {source_id: recipe_system, minimum_rank: 95}
  - id: allergen_on_label
    value: "none"
    epistemic_status: known
    provenance: [label_scanner]
    authority: {source_id: label_scanner, minimum_rank: 80}
  - id: packs_printed
    value: 12000
    epistemic_status: known
    provenance: [label_scanner]
    authority: {source_id: label_scanner, minimum_rank: 80}
decision_rules:
  - id: relabel_packs
    priority: 10
    conditions:
      - {invariant_id: allergen_in_recipe, epistemic_status: known, value: "sesame"}
      - {invariant_id: allergen_on_label, epistemic_status: known, value: "none"}
    decision: relabel_packs
    authorized_actions: [block_dispatch, print_new_labels]
  - id: ship_with_warning
    priority: 20
    conditions:
      - {invariant_id: allergen_in_recipe, epistemic_status: known, value: "sesame"}
      - {invariant_id: allergen_on_label, epistemic_status: known, value: "sesame"}
    decision: ship_with_warning
    authorized_actions: [dispatch_packs]
  - id: ship_packs
    priority: 30
    conditions:
      - {invariant_id: allergen_in_recipe, epistemic_status: known, value: "none"}
      - {invariant_id: allergen_on_label, epistemic_status: known, value: "none"}
    decision: ship_packs
    authorized_actions: [dispatch_packs]
