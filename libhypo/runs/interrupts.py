"""Put off an interrupt until the processes under way have been ended."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType


@contextmanager
def held_interrupts() -> Iterator[list[BaseException]]:
    """Yield a list of what signal handlers raise meanwhile, for the block to watch. Its end raises the first."""
    held: list[BaseException] = []
    is_main = threading.current_thread() is threading.main_thread()  # no other thread is interrupted
    numbers = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP) if is_main else ()
    handlers = {int(number): handler for number in numbers if callable(handler := signal.getsignal(number))}
    is_holding = True

    def hold(number: int, frame: FrameType | None) -> None:
        try:
            handlers[number](number, frame)
        except BaseException as interrupt:
            if not is_holding:
                raise
            held.append(interrupt)

    try:
        for number in handlers:
            signal.signal(number, hold)
        yield held
    finally:
        is_holding = False
        for number, handler in handlers.items():
            signal.signal(number, handler)
        if held:
            raise held[0]
