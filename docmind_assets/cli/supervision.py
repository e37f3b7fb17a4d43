"""Runs a program in the foreground, and ends it with all that it started."""

import signal
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress

import psutil

POLL_SECONDS = 0.5
GRACE_SECONDS = 10
PATIENCE_SECONDS = 30
# Windows has no SIGHUP, and the others have no SIGBREAK.
_STOP_SIGNALS = [one for one in signal.Signals if one.name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")]


def supervise(command: Sequence[str], environment: Mapping[str, str]) -> int:
    """Returns the program's exit status as a shell gives it."""
    with _noting_stop_signals() as received:
        program = subprocess.Popen(command, env=environment)
        descendants: set[psutil.Process] = set()
        try:
            # Once their parent has ended, they can no longer be found.
            while not received and not _ends_within(program, POLL_SECONDS):
                descendants = _still_running(descendants) | _descendants_of(program)
            descendants |= _descendants_of(program)
            # A terminal gives Ctrl-C to the program too, and a second signal would cut its orderly stop short.
            if signal.SIGINT not in received or not _ends_within(program, GRACE_SECONDS):
                program.terminate()
                _ends_within(program, PATIENCE_SECONDS)
        finally:
            program.kill()
            _end(descendants)
        status = program.wait()
    return status if status >= 0 else 128 - status


@contextmanager
def _noting_stop_signals() -> Iterator[list[int]]:
    """A shell tells a background job to ignore SIGINT. With a handler here, the program does not inherit that."""
    received: list[int] = []
    heeded = [one for one in _STOP_SIGNALS if one.name != "SIGHUP" or signal.getsignal(one) != signal.SIG_IGN]  # nohup
    before = {one: signal.signal(one, lambda number, _: received.append(number)) for one in heeded}
    try:
        yield received
    finally:
        for one, handler in before.items():
            signal.signal(one, handler)


def _ends_within(program: subprocess.Popen[bytes], seconds: float) -> bool:
    with suppress(subprocess.TimeoutExpired):
        program.wait(seconds)
    return program.returncode is not None


def _descendants_of(program: subprocess.Popen[bytes]) -> set[psutil.Process]:
    with suppress(psutil.Error):
        if program.returncode is None:
            return set(psutil.Process(program.pid).children(recursive=True))
    return set()


def _still_running(processes: set[psutil.Process]) -> set[psutil.Process]:
    return {process for process in processes if process.is_running()}


def _end(processes: set[psutil.Process]) -> None:
    for end in (psutil.Process.terminate, psutil.Process.kill):
        processes = _still_running(processes)
        for process in processes:
            with suppress(psutil.Error):
                end(process)
        psutil.wait_procs(processes, GRACE_SECONDS)
