#!/usr/bin/env python3
"""Starts the package's program of this name. Importing the package would take ten times as long."""

import os
import signal
import sys
from importlib.machinery import PathFinder

folder, name = os.path.split(os.path.realpath(__file__))
# `pip install --target` puts the package beside this script's folder.
package = PathFinder.find_spec("flowinit", [os.path.dirname(folder), *sys.path[1:]])
if package is None or package.origin is None:
    sys.exit(f"{name}: {sys.executable} does not find the package flowinit")
for number in (signal.SIGPIPE, signal.SIGXFSZ):  # Python ignores them, and so would the program
    signal.signal(number, signal.SIG_DFL)
os.execv(os.path.join(os.path.dirname(package.origin), "bin", name), [name, *sys.argv[1:]])
