"""Planned units: small changes, each kept or reverted by a check that was measured first."""
