"""Versions of the code, as values. This package knows no topic."""
