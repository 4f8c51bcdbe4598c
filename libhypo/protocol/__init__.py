"""Events, state, rules and the next step. Pure: time, actor and git facts are passed in."""
