"""Facts about a change: `git change-scope`. Depends on git/ and errors alone."""
