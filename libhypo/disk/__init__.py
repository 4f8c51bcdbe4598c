"""Files and folders: confined paths, atomic writes and locks."""
