"""The steps of the investigation loop. Each takes an open topic; docs/library.md shows a whole round."""
