"""Answer the hook events of agent clients and of git. An event with nothing to do must stay cheap to import."""
