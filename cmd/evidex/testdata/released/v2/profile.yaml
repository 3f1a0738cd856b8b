schema: evidex.profile.v1
id: urn:lab-b:release
system: {model: otter-1}
suites: ["96286a5ecb026099f2df9c7287b9eb2a922449b0bd0c185f9c09f30c9f3e7d38"]
origins: [{log: lab-a.example}]
allow_corrections: true
thresholds: [{metric: air, at_most: 0}]
