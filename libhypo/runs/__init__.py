"""Running a command, judging its outcome, and redacting what it printed."""
