"""Experiments on a project's code that need no topic."""
