"""The messages and stubs that are generated from the protocol."""
