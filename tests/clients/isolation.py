"""Run pytest where a client can reach nothing: `python -m tests.clients.isolation [PYTEST ARGUMENTS]`.

It makes a network namespace with only loopback, empties the environment, and covers the clients' system-wide settings.
With --check it only says, by its exit status, whether this machine allows that.
"""

import fcntl
import os
import shutil
import socket
import struct
import subprocess
import sys

_UNSHARE = ("unshare", "--map-root-user", "--net", "--mount")
_SYSTEM_SETTINGS = ("/etc/claude-code", "/etc/codex")
_MARK = "HYPO_TEST_OUTER_NETWORK"
_GET_FLAGS, _SET_FLAGS, _UP = 0x8913, 0x8914, 1


def _flags(request, interface, flags=0):
    with socket.socket() as handle:
        answer = fcntl.ioctl(handle, request, struct.pack("16sH22x", interface.encode(), flags))
    return struct.unpack_from("16sH", answer)[1]


def _network():
    return os.readlink("/proc/self/ns/net")


def require_isolation():
    """Raise unless this process is in a namespace that `main` made."""
    if _MARK not in os.environ or os.environ[_MARK] == _network():
        why = "this is not a network namespace of the tests' own"
    elif others := [name for _, name in socket.if_nameindex() if name != "lo" and _flags(_GET_FLAGS, name) & _UP]:
        why = f"the network has more than loopback: {', '.join(others)}"
    elif settings := [folder for folder in _SYSTEM_SETTINGS if os.path.isdir(folder) and os.listdir(folder)]:
        why = f"this machine's settings are in reach: {', '.join(settings)}"
    else:
        return
    raise RuntimeError(f"no client is started, since {why}; run: make test-clients")


def _inside(arguments):
    if os.environ[_MARK] == _network():
        sys.exit("unshare made no network namespace")
    _flags(_SET_FLAGS, "lo", _flags(_GET_FLAGS, "lo") | _UP)
    for folder in filter(os.path.isdir, _SYSTEM_SETTINGS):
        subprocess.run(["mount", "-t", "tmpfs", "none", folder], check=True)
    require_isolation()
    os.execv(sys.executable, [sys.executable, "-m", "pytest", *arguments])


def main(arguments):
    if _MARK in os.environ:
        _inside(arguments)
    if not shutil.which("unshare") or subprocess.run([*_UNSHARE, "true"], capture_output=True).returncode:
        sys.exit(f"the real clients are not tested: this machine makes no network namespace ({' '.join(_UNSHARE)})")
    if arguments != ["--check"]:
        kept = {name: os.environ[name] for name in ("PATH", "TMPDIR", "CI") if name in os.environ}
        command = [*_UNSHARE, sys.executable, "-m", __spec__.name, *arguments]
        os.execvpe(command[0], command, kept | {"LC_ALL": "C.UTF-8", _MARK: _network()})


if __name__ == "__main__":
    main(sys.argv[1:])
