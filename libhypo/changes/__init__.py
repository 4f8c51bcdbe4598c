"""Collect a change to the source, judge it, and keep it or revert it."""
