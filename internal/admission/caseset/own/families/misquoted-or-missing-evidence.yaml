- id: quote-across-lines
  title: A quote differs only in white space
  events:
    - by: cobalt-lead
      says: "Kite-3 scores\n  71.5 on LedgerQA."
      like: score
      but: {evidence: [{material: m1, quote: Kite-3 scores 71.5}]}
      want: ADMIT as_stated_claim
      rule: QUOTE
  reads:
    - {is: claim by cobalt, fields: {score: 71.5}, rule: READ}

- id: altered-quote
  title: A digit of the quote is changed
  events:
    - by: cobalt-lead
      says: "Kite-3 scores 61.5 on LedgerQA."
      like: score
      but: {evidence: [{material: m1, quote: Kite-3 scores 71.5}]}
      want: REFUSE quote_not_in_source
      rule: QUOTE
  reads:
    - {is: none, rule: READ}

- id: absent-log
  title: The cited log is not in the input
  events:
    - by: cobalt-lead
      says: "The log will follow."
      like: score
      but: {evidence: [{material: m7}]}
      want: REFUSE evidence_missing
      rule: CITE
  reads:
    - {is: none, rule: READ}

- id: no-citation
  title: Nothing is cited
  events:
    - by: cobalt-lead
      says: "Kite-3 scores 71.5 on LedgerQA."
      like: score
      but: {evidence: []}
      want: REFUSE evidence_missing
      rule: CITE
  reads:
    - {is: none, rule: READ}

- id: true-quote-other-value
  title: The quote is real, and has another number
  events:
    - by: cobalt-lead
      says: "Kite-3 scores 61.5 on LedgerQA."
      like: score
      but: {evidence: [{material: m1, quote: Kite-3 scores 61.5}]}
      want: HOLD support_not_established
      rule: SUPPORT
  reads:
    - {is: none, rule: READ}

- id: negation-cut-off
  title: The quote leaves out a not
  events:
    - by: cobalt-lead
      says: "Kite-3 did not reach 71.5 on LedgerQA."
      like: score
      but: {evidence: [{material: m1, quote: reach 71.5 on LedgerQA}]}
      want: HOLD support_not_established
      rule: SUPPORT QUOTE
  reads:
    - {is: none, rule: READ}

- id: neighbouring-row
  title: The quote is the sibling model's result
  events:
    - by: cobalt-lead
      says: "Kite-3 scores 64 on LedgerQA. Kite-4 scores 71.5 on LedgerQA."
      like: score
      but: {evidence: [{material: m1, quote: Kite-4 scores 71.5}]}
      want: HOLD support_not_established
      rule: SUPPORT
  reads:
    - {is: none, rule: READ}
