"""flowinit.h through ctypes. Tests of the numerics use it, and so open a GPU only once."""

import ctypes as c
import functools
import json
from types import SimpleNamespace

import numpy as np

from program import BUILD, FIELDS, PRIMITIVE, ROOT, config_text

FILE, TEXT, OVERRIDE, RESTART = range(4)
FAILED, BAD_INPUT, STOPPED = 1, 2, 3
GO_ON, SAVE, STOP = range(3)


class Source(c.Structure):
    _fields_ = [("kind", c.c_int), ("text", c.c_char_p)]


class View(c.Structure):
    _fields_ = [("data", c.c_void_p), ("pitch", c.c_size_t), ("value_size", c.c_size_t)] + [
        (name, c.c_int) for name in ("nx", "ny", "first_row", "rows", "cuda_device")
    ]


class Progress(c.Structure):
    _fields_ = [
        ("note", c.c_char_p),
        ("stage", c.c_char_p),
        ("done", c.c_double),
        ("time", c.c_double),
        ("step", c.c_int64),
        ("cell_updates_per_second", c.c_double),
    ]

    def copied(self):
        values = {name: getattr(self, name) for name, _ in self._fields_}
        texts = {name: values[name] and values[name].decode() for name in ("note", "stage")}
        return SimpleNamespace(**values | texts)


Observer = c.CFUNCTYPE(c.c_int, c.POINTER(Progress), c.c_void_p)


class Failure(Exception):
    def __init__(self, status, message):
        super().__init__(message)
        self.status, self.message = status, message


@functools.cache
def library():
    loaded = c.CDLL(str(BUILD / "libflowinit.so"))
    loaded.flowinit_message.restype = c.c_char_p
    return loaded


class Run:
    """`config` is a dict, a path or a shipped config's name; `groups` override it."""

    def __init__(self, config, restart=None, **groups):
        shipped = not isinstance(config, dict)
        given = [(FILE, ROOT / "configs" / config) if shipped else (TEXT, config_text(config))]
        given += [(TEXT, config_text(groups))] + [(RESTART, restart)] * bool(restart)
        sources = (Source * len(given))(*((kind, str(text).encode()) for kind, text in given))
        self.handle = c.c_void_p()
        self.check(library().flowinit_create(c.byref(self.handle), sources, c.c_size_t(len(given))))

    def __del__(self):
        library().flowinit_destroy(self.handle)

    def check(self, status):
        if status:
            raise Failure(status, library().flowinit_message(self.handle).decode())
        return self

    def do(self, name, *arguments):
        return self.check(getattr(library(), f"flowinit_{name}")(self.handle, *arguments))

    def initialize(self, primitives=None):
        self.do("initialize")
        if primitives is not None:
            self.set_state(*zip(PRIMITIVE, primitives, strict=False))
        return self

    def filter(self):
        return self.do("filter")

    def advance(self, time=1e30):
        return self.do("advance", c.c_double(time))

    def execute(self):
        return self.do("execute")

    def view(self, name):
        view = View()
        self.do("view_field", name.encode(), c.byref(view))
        return view

    def get(self, name):
        view = self.view(name)
        values = np.empty((view.rows, view.nx))
        self.do("get_field", name.encode(), c.c_void_p(values.ctypes.data), c.c_size_t(values.size))
        return values

    def set(self, name, values):
        return self.set_state((name, values))

    def set_state(self, *pairs):
        """Each pair is a name and its values, either of which may be None."""
        arrays = [None if v is None else np.ascontiguousarray(v, dtype=float) for _, v in pairs]
        names = (c.c_char_p * len(pairs))(*(name and name.encode() for name, _ in pairs))
        addresses = (c.c_void_p * len(pairs))(*(a if a is None else a.ctypes.data for a in arrays))
        count = c.c_size_t(arrays[0].size)
        return self.do("set_state", names, addresses, c.c_size_t(len(pairs)), count)

    def set_constant(self, name, value):
        name, value = c.c_char_p(name.encode()), c.c_double(value)
        return self.do("set_constants", c.byref(name), c.byref(value), c.c_size_t(1))

    def observe(self, answer=lambda progress: GO_ON):
        """Keeps all that the observer is told in `self.heard`."""
        heard = self.heard = []

        def listen(progress, _):
            heard.append(progress.contents.copied())
            return answer(heard[-1])

        self.observer = Observer(listen)
        library().flowinit_observe(self.handle, self.observer, None)
        return self

    def fields(self, names=FIELDS):
        return np.stack([self.get(name) for name in names])

    def summary(self):
        text = c.c_char_p()
        self.do("describe", 0, c.byref(text))
        return json.loads(text.value)
