"""The ledger file: encoding, hash chain, locking and append."""
