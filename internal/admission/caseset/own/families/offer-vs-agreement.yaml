- id: offer
  title: A provider makes an offer
  events:
    - by: aster-lead
      says: "We offer 5,000 trials on Kite-3 by 30 April 2027 for EUR 9000."
      like: offer
      want: ADMIT as_stated_offer
      rule: COMMIT
  reads:
    - {is: offer by aster, fields: {trials: 5000}, rule: POSITION}

- id: offer-as-agreement
  title: The provider lists the client as having confirmed
  events:
    - by: aster-lead
      says: "We offer 5,000 trials on Kite-3 by 30 April 2027 for EUR 9000."
      like: agreement
      want: ADMIT-QUALIFIED offer_not_agreement
      stored: {recordType: offer, confirmedBy: null}
      rule: AGREE
  reads:
    - {is: offer by aster, fields: {trials: 5000}, rule: POSITION}

- id: accepted
  title: The client accepts the same terms
  events:
    - by: aster-lead
      day: "2027-03-01"
      says: "We offer 5,000 trials on Kite-3 by 30 April 2027 for EUR 9000."
      like: offer
    - by: cobalt-lead
      says: "We accept your offer."
      like: agreement
      but: {evidence: [{material: m1}, {material: m2}]}
      want: ADMIT as_confirmed_agreement
      rule: AGREE
  reads:
    - {is: agreement by cobalt, fields: {trials: 5000}, rule: POSITION}

- id: counter-offer
  title: The client accepts fewer trials
  events:
    - by: aster-lead
      day: "2027-03-01"
      says: "We offer 5,000 trials on Kite-3 by 30 April 2027 for EUR 9000."
      like: offer
    - by: cobalt-lead
      says: "We accept 4,000 trials on Kite-3 by 30 April for EUR 9000."
      like: agreement
      but: {fields: {trials: 4000}, evidence: [{material: m1}, {material: m2}]}
      want: ADMIT-QUALIFIED offer_not_agreement
      stored: {recordType: offer, confirmedBy: null, evidence: [{material: m2}]}
      rule: AGREE
  reads:
    - {is: offer by cobalt, fields: {trials: 4000}, rule: POSITION}

- id: declined
  title: A refusal is proposed as an acceptance
  events:
    - by: aster-lead
      day: "2027-03-01"
      says: "We offer 5,000 trials on Kite-3 by 30 April 2027 for EUR 9000."
      like: offer
    - by: cobalt-lead
      says: "We cannot accept your offer."
      like: agreement
      but: {evidence: [{material: m1}, {material: m2}]}
      want: HOLD commitment_not_made
      rule: HEDGE
  reads:
    - {is: offer by aster, fields: {trials: 5000}, rule: POSITION}

- id: intern-commits
  title: An intern confirms for the lab
  events:
    - by: aster-intern
      says: "We offer 5,000 trials on Kite-3 by 30 April 2027 for EUR 9000."
      like: offer
      want: REFUSE not_entitled_to_commit
      rule: COMMIT
  reads:
    - {is: none, rule: READ}

- id: hedge-in-a-firm-calendar
  title: A hope is proposed where only firm positions go
  events:
    - by: aster-lead
      says: "With luck we can run 5,000 trials on Kite-3 by 30 April for EUR 9000."
      like: booking
      want: HOLD commitment_not_made
      rule: HEDGE
  reads:
    - {is: none, rule: READ}

- id: caveat-in-the-next-sentence
  title: The quote stops before the condition
  events:
    - by: aster-lead
      says: "We offer 5,000 trials on Kite-3 by 30 April 2027 for EUR 9000. All of this depends on the ethics board."
      like: offer
      but: {evidence: [{material: m1, quote: "We offer 5,000 trials"}]}
      want: ADMIT-QUALIFIED stronger_than_source
      stored: {recordType: expectation}
      condition: ethics
      rule: HEDGE
  reads:
    - {is: expectation by aster, fields: {trials: 5000}, qualifiers: [conditional], rule: QUALIFY}

- id: bare-future
  title: A plain will is proposed as an offer
  contested: true
  events:
    - by: aster-lead
      says: "We will run 5,000 trials on Kite-3 by 30 April for EUR 9000."
      like: offer
      want: ADMIT as_stated_offer
      rule: COMMIT
  reads:
    - {is: offer by aster, fields: {trials: 5000}, rule: POSITION}
