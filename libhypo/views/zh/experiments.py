"""What experiments print."""

EXPERIMENTS: dict[str, str] = {}
