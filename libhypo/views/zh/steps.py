"""What steps print, and what the user is asked."""

STEPS: dict[str, str] = {}
