"""Competing explanations, graded evidence and forced falsification."""
