"""Configs and overrides as the library reads them. A value is always spelled as data."""

import math
import numbers
import os
import re
from collections.abc import Iterable, Mapping
from typing import Any

from ._library import CONFIGS, FILE, MEMBER, OVERRIDE, RESTART, TEXT, InputError
from ._moved_files import RunPath

Path = str | os.PathLike[str]
Settings = Mapping[str, Any]
Config = Path | Settings


def checked_key(key: object, pattern: str) -> str:
    if not (isinstance(key, str) and re.fullmatch(pattern, key, re.ASCII)):
        raise InputError(f"{key!r} is not a key")
    return key


def without_nul(text: str) -> bytes:
    if "\0" in text:
        raise InputError(f"{text!r} holds a NUL character")
    return os.fsencode(text)


def text_of(path: Path) -> str:
    return os.fsdecode(path.locate() if isinstance(path, RunPath) else path)


def assignments(group: Settings, path: str) -> str:
    keys = [checked_key(key, r"[A-Za-z][\w-]*") for key in group]
    return "".join(f"{key} = {spelled(group[key], path + key)};\n" for key in keys)


def spelled(value: Any, path: str) -> str:
    if hasattr(value, "tolist"):  # NumPy's arrays and scalars, and their like
        value = value.tolist()
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, numbers.Integral):
        return str(int(value))
    if isinstance(value, numbers.Real) and math.isfinite(value):
        return repr(float(value))
    if isinstance(value, (str, os.PathLike)):
        text = text_of(value)
        return '"' + re.sub(r'["\\\x01-\x1f]', lambda m: f"\\x{ord(m[0]):02x}", text) + '"'
    if isinstance(value, Mapping):
        return "{\n" + assignments(value, path + ".") + "}"
    if isinstance(value, Iterable) and not isinstance(value, (bytes, set)):
        return "(" + ", ".join(spelled(item, path) for item in value) + ")"
    raise InputError(f"{path} cannot be {value!r}")


def located(config: Path) -> str:
    """A name that is no file here may be a shipped config's, as for the program."""
    name = os.fspath(config)
    shipped = CONFIGS / (name if "." in name else f"{name}.cfg")
    return (
        str(shipped)
        if "/" not in name and not os.path.exists(name) and os.path.isfile(shipped)
        else name
    )


def sources(
    config: Config | None, overrides: Settings | None, restart: Path | None, member: int | None
) -> list[tuple[int, bytes]]:
    found, settings = [], list((overrides or {}).items())
    if isinstance(config, Mapping):
        whole = {key: value for key, value in config.items() if "." not in str(key)}
        found.append((TEXT, assignments(whole, "")))
        settings = [item for item in config.items() if item[0] not in whole] + settings
    elif config is not None:
        found.append((FILE, located(config)))
    for key, value in settings:
        path = checked_key(key, r"[A-Za-z][\w.\[\]-]*")
        found.append((OVERRIDE, f"{path}={spelled(value, path)}"))
    if restart is not None:
        found.append((RESTART, text_of(restart)))
    if member is not None:
        found.append((MEMBER, str(member)))
    return [(kind, without_nul(text)) for kind, text in found]
