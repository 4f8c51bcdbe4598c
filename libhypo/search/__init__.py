"""Choose the runs that find a cause. Pure: it starts no process and reads no repository. See docs/causes.md."""
