"""Put hooks, the skill, man pages and completion in place. Each part plans its edits, and `plan` applies them."""
