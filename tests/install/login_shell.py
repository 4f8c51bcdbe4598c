"""A login shell that has lost the virtual environment, as one does under Debian's /etc/profile."""

import shutil


def path_with_only_git(p):
    """Return the line of shell that sets such a PATH."""
    (folder := p.top / "system").mkdir()
    for name in ("git", "sh", "bash"):
        (folder / name).symlink_to(shutil.which(name))
    return f"export PATH={folder}\n"
