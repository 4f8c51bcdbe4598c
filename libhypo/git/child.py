"""A child process with three pipes.

`subprocess` would do, but importing it costs a sixth of a whole change-scope run.
"""

import os
import select
import signal
from collections.abc import Mapping, Sequence
from io import FileIO

_CHUNK = 1 << 20


class Child:
    def __init__(self, argv: Sequence[str], environment: Mapping[str, str]) -> None:
        (stdin, to_stdin), (output, stdout), (errors, stderr) = os.pipe(), os.pipe(), os.pipe()
        self._stdin, self._output, self._errors = FileIO(to_stdin, "w"), FileIO(output), FileIO(errors)
        self._status: int | None = None
        theirs = (stdin, stdout, stderr)
        try:
            self._pid = os.posix_spawnp(
                argv[0],
                list(argv),
                environment,
                file_actions=[(os.POSIX_SPAWN_DUP2, end, index) for index, end in enumerate(theirs)],
                setsigdef=(signal.SIGPIPE, signal.SIGXFSZ),  # Python ignores these, and a child would inherit that
            )
        finally:
            for end in theirs:
                os.close(end)

    def close_stdin(self) -> None:
        self._stdin.close()

    def finish(self, stdin: bytes) -> tuple[int, bytes, bytes]:
        """Return the exit status, stdout and stderr. The pipes are served together, so that none can fill up."""
        chunks: dict[int, list[bytes]] = {self._output.fileno(): [], self._errors.fileno(): []}
        poll, unwritten, left = select.poll(), memoryview(stdin), len(chunks)
        for end in chunks:
            poll.register(end, select.POLLIN)
        if not self._stdin.closed:
            os.set_blocking(self._stdin.fileno(), False)
            poll.register(self._stdin, select.POLLOUT)
        while left:
            for end, _ in poll.poll():
                if end in chunks:
                    chunks[end].append(os.read(end, _CHUNK))
                    if not chunks[end][-1]:
                        poll.unregister(end)
                        left -= 1
                elif not (unwritten := self._write(unwritten)):
                    poll.unregister(end)
                    self._stdin.close()
        output, errors = map(b"".join, chunks.values())
        return self._reap(), output, errors

    def _write(self, data: memoryview) -> memoryview:
        """Write some of the data, and return the rest."""
        try:
            return data[self._stdin.write(data[:_CHUNK]) or 0 :]
        except BrokenPipeError:
            return data[:0]

    def kill(self) -> None:
        if self._status is None:
            os.kill(self._pid, signal.SIGKILL)
            self._reap()

    def _reap(self) -> int:
        for pipe in (self._stdin, self._output, self._errors):
            pipe.close()
        self._status = os.waitstatus_to_exitcode(os.waitpid(self._pid, 0)[1])
        return self._status
