"""What happens while the library works: progress, notes and Ctrl-C."""

import contextlib
import logging
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from ._library import GO_ON, STOP

QUIET_SECONDS = 1.0  # a call that ends sooner shows nothing


@dataclass(frozen=True)
class Progress:
    stage: str  # "init", "filter", "stepping" or "output"
    done: float  # the stage's fraction, from 0 to 1
    time: float
    step: int
    cell_updates_per_second: float
    detail: str = ""  # how a steady run stands


Display = bool | Callable[[Progress], object]


class Listener:
    """The observer of a run's calls. An exception cannot pass through C, so it waits here."""

    display: Display = False
    due, has_line = 0.0, False
    raised: BaseException | None = None

    def show_line(self, now: Progress) -> None:
        text = f"{now.stage} {now.done:4.0%}, t = {now.time:.6g}, step {now.step}"
        text = f"{now.stage}, {now.detail}" if now.detail else text
        print(f"\rflowinit: {text:<60}", end="", file=sys.stderr, flush=True)
        self.due, self.has_line = time.monotonic() + 0.25, True

    def hear(self, report: Any) -> None:
        if report.note is not None:
            note = report.note.decode(errors="replace")
            if "warning: " in note:
                warnings.warn(note.replace("warning: ", ""), RuntimeWarning, stacklevel=1)
            else:
                logging.getLogger("flowinit").info("%s", note)
        elif self.display and (self.display is not True or time.monotonic() >= self.due):
            rate = report.cell_updates_per_second
            stage, detail = report.stage.decode(), (report.detail or b"").decode()
            now = Progress(stage, report.done, report.time, report.step, rate, detail)
            (self.show_line if self.display is True else self.display)(now)

    def answer(self, report: Any, _context: Any) -> int:
        try:
            self.hear(report.contents)
        except BaseException as error:
            self.raised = self.raised or error
        return STOP if self.raised else GO_ON

    def interrupt(self, *_: object) -> None:
        self.raised = KeyboardInterrupt()

    @contextlib.contextmanager
    def listening(self, display: Display) -> Iterator[None]:
        """Python's own handler would raise on entering `answer`, where ctypes drops it."""
        self.display, self.due, self.has_line = display, time.monotonic() + QUIET_SECONDS, False
        takes_signal = (
            threading.current_thread() is threading.main_thread()
            and signal.getsignal(signal.SIGINT) is signal.default_int_handler
        )
        if takes_signal:
            signal.signal(signal.SIGINT, self.interrupt)
        try:
            yield
        finally:
            if takes_signal:
                signal.signal(signal.SIGINT, signal.default_int_handler)
            if self.has_line:
                print(file=sys.stderr)
            raised, self.raised, self.display = self.raised, None, False
        if raised:
            raise raised
