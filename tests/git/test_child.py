import os
import signal

from libhypo.git.child import Child


def test_large_input_and_output_do_not_block_each_other():
    data = os.urandom(3 << 20)
    assert Child(["sh", "-c", "tee /dev/stderr; exit 3"], os.environ).finish(data) == (3, data, data)


def test_a_child_that_reads_nothing():
    assert Child(["true"], os.environ).finish(bytes(1 << 20)) == (0, b"", b"")


def test_signals_are_as_a_shell_would_leave_them():
    assert Child(["sh", "-c", "kill -PIPE $$"], os.environ).finish(b"")[0] == -signal.SIGPIPE
