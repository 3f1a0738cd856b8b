schema: evidex.policy.v1
rules: [{name: release, principals: [local], actions: [deploy], valid_for: 15m, receipts: [{profile: profile.yaml}]}]
