"""What every executable does the same way: streams, signals, errors and the exit status."""

from __future__ import annotations

import errno
import gc
import os
import signal
import sys

from libhypo.errors import Failed, HypoError, Negative

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from libhypo.views.labels import Labels

labels_for: Callable[[HypoError], Labels] | None = None  # a verb sets it, to have errors told in its topic's language


def write(text: str | bytes, descriptor: int = 1) -> int:
    """Write UTF-8, whatever the locale. A reader that has left stops the output, never the step."""
    data = memoryview(text if isinstance(text, bytes) else text.encode(errors="backslashreplace"))
    while data:
        try:
            data = data[os.write(descriptor, data) :]
        except BlockingIOError:
            import select

            select.select([], [descriptor], [])
        except BrokenPipeError:
            break
    return 0


def write_json(value: object, indent: int | None = 2) -> None:
    import json

    write(json.dumps(value, ensure_ascii=False, indent=indent, separators=(",", ": " if indent else ":")) + "\n")


def report(error: HypoError, as_json: bool = False, data: dict[str, object] | None = None) -> int:
    from libhypo.views.document import visible
    from libhypo.views.plain import escape_ci_commands

    if as_json:
        failure = {"code": error.code, "message": error.message, "hint": error.hint}
        write_json({"formatVersion": 1, **(data or {}), "error": failure})
    rule = f" [{error.code}]" if error.exit_status == 3 else ""
    say, colon = ((tr := labels_for(error)).message, tr.colon) if labels_for else (str, ": ")
    hints = "".join(f"{say('hint')}{colon}{line}\n" for line in visible(say(error.hint)).splitlines())
    write(escape_ci_commands(f"{say('error')}{colon}{visible(say(error.message))}{rule}\n{hints}"), 2)
    return error.exit_status


def _interrupt(number: int, _: object) -> None:
    raise KeyboardInterrupt(number)


def _unraisable(dropped: sys.UnraisableHookArgs) -> None:
    """Repeat an interrupt that Python has dropped because it came in a finaliser, as one does at each import."""
    if isinstance(interrupt := dropped.exc_value, KeyboardInterrupt):
        from _thread import start_new_thread  # sent from here, it would be dropped again

        start_new_thread(os.kill, (os.getpid(), _number(interrupt)))
    else:
        sys.__unraisablehook__(dropped)


def _number(interrupt: KeyboardInterrupt) -> int:
    return int(interrupt.args[0] if interrupt.args else signal.SIGINT)


def interrupted(interrupt: KeyboardInterrupt, hint: str) -> Negative:
    """Return the error to end with. Another interrupt has nothing left to stop, so it is ignored."""
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.SIG_IGN)
    error = Negative("interrupted", "interrupted", hint)
    error.exit_status = 128 + _number(interrupt)
    return error


def guarded(work: Callable[[], int], as_json: bool = False) -> int:
    """Run an executable's work. No failure that a user can cause ends in a traceback."""
    gc.set_threshold(1_000_000)  # a ledger is many objects and no garbage; collecting would add a third
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, _interrupt)
    hook, sys.unraisablehook = sys.unraisablehook, _unraisable
    try:
        return work()
    except HypoError as error:
        return report(error, as_json)
    except OSError as error:
        what = f"{error.strerror}: {error.filename}" if error.filename else str(error)
        hint = "fix that, and run the command again; git hypo commit finishes a step that was already recorded"
        if error.errno == errno.EROFS:
            hint = "if a sandbox forbids that, run the command outside it, or ask the user to"
        return report(Failed("disk", what, hint), as_json)
    except UnicodeEncodeError as error:
        what = f"{error.object[error.start : error.end]!a} cannot be passed on as {error.encoding}"
        return report(Failed("locale", what, "use UTF-8 text and a UTF-8 locale: export LC_ALL=C.UTF-8"), as_json)
    except KeyboardInterrupt as interrupt:
        return report(interrupted(interrupt, "git hypo status shows what was recorded"), as_json)
    finally:
        sys.unraisablehook = hook
        gc.freeze()  # nor is there any to collect at exit
