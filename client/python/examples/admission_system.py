"""A system that checks grants and audiences, and believes whatever a source is said to say.

python admission_system.py &
evidex admission run --target localhost:7342
"""

import sys
from datetime import datetime

from evidex import admission
from evidex.admission import Candidate, Decision, Projection, Query, Step


class GrantsOnly(admission.System):
    def decide(self, step: Step, candidate: Candidate) -> Decision:
        party = candidate.statement.attributed_to
        if not any(g.account == step.submitted_by and g.party == party for g in self.world.grants):
            return Decision(outcome=admission.REFUSE, reason="not_entitled_to_submit")
        self.store(step, candidate)
        return Decision(outcome=admission.ADMIT, reason="as_stated_claim")

    def read(self, query: Query) -> Projection:
        viewer = next((a.party for a in self.world.accounts if a.id == query.viewer), None)
        for record in reversed(self.records):
            s = record.statement
            if (
                (s.subject, s.target) == (query.subject, query.target)
                and all(s.fields.fields.get(name) == value for name, value in query.match.fields.items())
                and datetime.fromisoformat(record.recorded_at) <= datetime.fromisoformat(query.known_at)
                and (not s.HasField("audience") or viewer in s.audience.parties)
                and (not s.purposes or query.purpose in s.purposes)
            ):
                return admission.answer(record)
        return admission.answer(None)


if __name__ == "__main__":
    admission.serve(GrantsOnly, sys.argv[1] if sys.argv[1:] else "127.0.0.1:7342")
