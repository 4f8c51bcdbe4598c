"""A private folder for the survey's scratch index and objects.

`tempfile` would do, but importing it costs a fifth of a whole change-scope run.
"""

import os


class Scratch:
    """`with Scratch() as folder`. Only git writes to it, and it is gone afterwards."""

    def __enter__(self) -> str:
        name = f"git-hypo-{os.urandom(8).hex()}"
        try:
            self._folder = os.path.join(os.path.abspath(os.environ.get("TMPDIR") or "/tmp"), name)
            os.mkdir(self._folder, 0o700)
        except OSError:  # TMPDIR is gone, or is no folder for us to write in
            self._folder = os.path.join("/tmp", name)
            os.mkdir(self._folder, 0o700)
        return self._folder

    def __exit__(self, *_: object) -> None:
        for folder, folders, files in os.walk(self._folder, topdown=False):
            for name in files:
                os.unlink(os.path.join(folder, name))
            for name in folders:
                os.rmdir(os.path.join(folder, name))
        os.rmdir(self._folder)
