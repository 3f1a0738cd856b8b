level: durable
cases:
  - name: durable/acknowledged-entries-survive-a-kill
    requires: [SUB-3]
    steps:
      - {call: OpenRun, request: {request_id: "${unique}"}, want: {run: {declaration: {run_id: {$save: run}}}}}
      - {submit: [{key: a, observation: "${varied}"}, {key: b, observation: "${overriding}"}], save: first}
      - restart: true
      - call: ListSubmissions
        pages: true
        want: {submissions: [{submission: {observation: "${varied}"}, result: "${first.results.0}"}, {result: "${first.results.1}"}]}
      - submit: [{key: a, observation: "${varied}"}, {key: a, observation: "${tiny}"}]
        want: [{index: 1, duplicate: true}, {index: 3, rejection: {reason: CONFLICT}}]
      - {call: OpenRun, request: {request_id: "${unique}"}, want: {run: {size: 4, declaration: {run_id: "${run}"}}}}
      - {check: checkpoint, when: ledger, with: {run: "${run}", note: "${first.checkpoint}"}, want: {size: 3}}
