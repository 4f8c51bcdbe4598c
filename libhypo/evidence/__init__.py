"""Running checks for a topic, and recording the runs."""
