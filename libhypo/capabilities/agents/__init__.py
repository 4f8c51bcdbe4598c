"""What lets agents run the protocol: briefs, the user's instructions, a driver, reports and a skill."""
