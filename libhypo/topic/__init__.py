"""A topic on disk: where it is, and the one path by which it is written."""
