"""Guardrails: frozen acceptance tests, swallowed errors, and what reviewers find."""
