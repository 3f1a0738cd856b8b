"""A second evidex server, in memory, for the exchange, ledger and scoring levels.

It shares no code with the reference server, and exists to show that the protocol's text is enough to implement.
"""
