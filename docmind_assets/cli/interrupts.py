"""Makes Ctrl-C final. An orderly stop can stall, and an ingest is safe to end at any moment."""

import os
import signal
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import psutil

GRACE_SECONDS = 3


def _end_after_interrupt(signals: socket.socket) -> None:
    with signals:
        if signal.SIGINT not in (received[0] for received in iter(lambda: signals.recv(1), b"")):
            return
    time.sleep(GRACE_SECONDS)
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            child.kill()
    os._exit(1)


@contextmanager
def ending_on_interrupt() -> Iterator[None]:
    """Hears of the signal through the wake-up socket, whichever handler Dagster has put in place."""
    reader, writer = socket.socketpair()
    writer.setblocking(False)
    threading.Thread(target=_end_after_interrupt, args=[reader], daemon=True).start()
    with writer:
        before = signal.set_wakeup_fd(writer.fileno())
        try:
            yield
        finally:
            signal.set_wakeup_fd(before)
