"""What a topic comes to: its status, the completion report and the postmortem."""
