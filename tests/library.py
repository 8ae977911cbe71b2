"""flowinit.h through ctypes. Tests of the numerics use it, and so open a GPU only once."""

import ctypes as c
import functools
import json

import numpy as np

from program import BUILD, FIELDS, PRIMITIVE, ROOT, config_text

FILE, TEXT, OVERRIDE, RESTART = range(4)
FAILED, BAD_INPUT, STOPPED = 1, 2, 3


class Source(c.Structure):
    _fields_ = [("kind", c.c_int), ("text", c.c_char_p)]


class View(c.Structure):
    _fields_ = [("data", c.c_void_p), ("pitch", c.c_size_t), ("value_size", c.c_size_t)] + [
        (name, c.c_int) for name in ("nx", "ny", "first_row", "rows", "cuda_device")
    ]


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
    """`config` is a dict or a shipped config's name; `groups` override it."""

    def __init__(self, config, restart=None, **groups):
        shipped = isinstance(config, str)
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
        for name, values in zip(PRIMITIVE, [] if primitives is None else primitives, strict=False):
            self.set(name, values)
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
        values = np.ascontiguousarray(values, dtype=float)
        address, count = c.c_void_p(values.ctypes.data), c.c_size_t(values.size)
        return self.do("set_field", name.encode(), address, count)

    def fields(self, names=FIELDS):
        return np.stack([self.get(name) for name in names])

    def summary(self):
        text = c.c_char_p()
        self.do("describe", 0, c.byref(text))
        return json.loads(text.value)
