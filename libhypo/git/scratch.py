"""A private folder for scratch indexes and objects.

`tempfile` would do, but importing it costs a fifth of a whole change-scope run.
"""

import os


class Scratch:
    """`with Scratch() as folder`. The folder and all in it are gone afterwards."""

    def __enter__(self) -> str:
        name = f"git-hypo-{os.urandom(8).hex()}"
        self._folder = os.path.join(os.path.abspath(os.environ.get("TMPDIR") or "/tmp"), name)
        os.mkdir(self._folder, 0o700)
        return self._folder

    def __exit__(self, *_: object) -> None:
        for folder, folders, files in os.walk(self._folder, topdown=False):
            for name in files:
                os.unlink(os.path.join(folder, name))
            for name in folders:
                os.rmdir(os.path.join(folder, name))
        os.rmdir(self._folder)
