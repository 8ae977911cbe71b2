"""A flowinit_run, which lives until nothing refers to it."""

import atexit
import ctypes as c
import json
import os
import threading
import weakref
from typing import Any

from ._library import BAD_INPUT, OK, InputError, Observer, RunError, Source, library
from ._progress import Display, Listener


def destroy(pointer: c.c_void_p, owner: int) -> None:
    if os.getpid() == owner:  # a forked child must leave its parent's runs alone
        library.flowinit_destroy(pointer)


class Handle:
    def __init__(self, sources: list[tuple[int, bytes]]) -> None:
        self.pointer = c.c_void_p()
        self.in_use = threading.Lock()
        self.views: weakref.WeakSet[object] = weakref.WeakSet()
        self.unwanted: list[int] = []  # saved flows; their objects may die during any call
        self.listener = Listener()
        self.observer = Observer(self.listener.answer)
        array = (Source * len(sources))(*(Source(*source) for source in sources))
        status = library.flowinit_create(c.byref(self.pointer), array, c.c_size_t(len(sources)))
        self.destroy = weakref.finalize(self, destroy, self.pointer, os.getpid())
        self.destroy.atexit = False  # another thread may still be stepping it
        self.owner = os.getpid()
        living.add(self)
        self.check(status)

    def check(self, status: int) -> None:
        if status != OK:
            message = library.flowinit_message(self.pointer).decode(errors="replace")
            raise (InputError if status == BAD_INPUT else RunError)(message)

    def call(self, name: str, *arguments: Any, display: Display | None = None) -> None:
        """Calls flowinit_NAME. With a `display`, the call is observed."""
        function = getattr(library, f"flowinit_{name}")
        if not self.in_use.acquire(blocking=False):
            raise InputError("the simulation is in use, by another thread or a call in progress")
        try:
            while self.unwanted:
                library.flowinit_forget(self.pointer, c.c_int64(self.unwanted.pop()))
            if display is None:
                self.check(function(self.pointer, *arguments))
                return
            with self.listener.listening(display):
                library.flowinit_observe(self.pointer, self.observer, None)
                status = function(self.pointer, *arguments)
                library.flowinit_observe(self.pointer, None, None)
            self.check(status)
        finally:
            self.in_use.release()

    def close(self) -> None:
        """A traceback may keep this object alive, but only a view should keep its run."""
        self.call("close_output", display=False)
        if not self.views:
            self.destroy()

    def describe(self, topic: int) -> dict[str, Any]:
        text = c.c_char_p()
        self.call("describe", topic, c.byref(text))
        return dict(json.loads(text.value or b""))


living: weakref.WeakSet[Handle] = weakref.WeakSet()


@atexit.register
def close_outputs() -> None:
    """A script that never closes its simulations still gets their movies and diagrams."""
    for handle in list(living):
        if handle.owner == os.getpid() and handle.destroy.alive and not handle.in_use.locked():
            library.flowinit_close_output(handle.pointer)
