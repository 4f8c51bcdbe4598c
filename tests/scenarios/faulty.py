"""Run git-hypo, and fail at its Nth write or git call: faulty.py kill|full N VERB…  With N = 0, print how many."""

import errno
import os
import signal
import sys

from hypo.main import main

CHANGES = {
    "os.rename",
    "os.remove",
    "os.mkdir",
    "os.rmdir",
    "os.symlink",
    "os.chmod",
    "subprocess.Popen",
    "os.posix_spawn",
}
mode, target = sys.argv[1], int(sys.argv[2])
seen = 0


def audit(event, args):
    global seen
    is_write = event == "open" and not isinstance(args[0], int) and args[2] & (os.O_WRONLY | os.O_RDWR)
    if (is_write or event in CHANGES) and "__pycache__" not in str(args[0]):
        seen += 1
        if mode == "kill" and seen == target:
            os.kill(os.getpid(), signal.SIGKILL)
        if mode == "full" and 0 < target <= seen and event not in ("os.remove", "os.rmdir"):  # and it stays full
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


sys.argv[:3] = ["git-hypo"]
sys.addaudithook(audit)
status = main()
print(seen)
sys.exit(status)
