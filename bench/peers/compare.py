#!/usr/bin/env python3
"""Time flowinit's filter beside the same filter in torch.compile, JAX and CuPy."""

from __future__ import annotations

import argparse
import importlib
import importlib.util
import itertools
import json
import math
import multiprocessing
import os
import re
import statistics
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor, wait
from types import ModuleType
from typing import Any

import numpy as np

from spellings import NEIGHBORS, Spelling, Weights

PEERS = {"torch": "torch.compile", "jax": "JAX", "cupy": "CuPy"}
DTYPES: dict[str, Any] = {"single": np.float32, "double": np.float64}
ENVIRONMENT = {
    "JAX_ENABLE_X64": "true",
    "XLA_PYTHON_CLIENT_PREALLOCATE": "false",  # the card is shared with the other peers
    "TORCHINDUCTOR_COMPILE_THREADS": "1",  # one kernel does not repay starting a pool
}
SAMPLES = 5
PASSES_PER_SAMPLE = 24  # at least; so that a peer's rate leaves out Python's launch latency
CORNER = 64  # cells along each side of the corners that are checked

Rates = dict[tuple[str, int], float]  # Gcell/s by precision and number of passes


def check_corners(peer: ModuleType, field: Any, result: Any, weights: Weights) -> None:
    """Compare one pass with NumPy, on the grid that is timed: compilers specialize on its size."""
    radius = len(weights) // 2
    wide = CORNER + radius
    ends = [(slice(wide), slice(CORNER)), (slice(-wide, None), slice(-CORNER, None))]
    for (rows, inner_rows), (columns, inner_columns) in itertools.product(ends, ends):
        given = peer.download(field[rows, columns])
        exact = given.astype(np.float64)
        padded = np.pad(exact, radius, "symmetric")
        windows = np.lib.stride_tricks.sliding_window_view(padded, np.shape(weights))
        expected = (windows * weights).sum(axis=(2, 3))
        found = peer.download(result[rows, columns])
        error = np.abs(found - expected)[inner_rows, inner_columns].max()
        # Written so that NaN fails.
        if (
            found.dtype != given.dtype
            or not error <= 4 * radius * np.abs(weights).sum() * np.finfo(given.dtype).eps
        ):
            raise ValueError(f"{given.dtype} gave {found.dtype}, off by {error:.3g}")


def seconds_per_pass(peer: ModuleType, spelling: Spelling, field: Any, passes: int) -> float:
    total = passes * math.ceil(PASSES_PER_SAMPLE / passes)
    seconds = []
    for _ in range(SAMPLES):
        start, result = time.perf_counter(), field
        for _ in range(total):
            result = spelling(result)
        peer.wait(result)
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds) / total


def start_peer(name: str) -> str:
    return str(importlib.import_module(f"filter_{name}").VERSION)


def time_peer(name: str, args: argparse.Namespace) -> Rates:
    """The rates of a peer's fastest spelling."""
    peer = importlib.import_module(f"filter_{name}")
    nx, ny = args.size
    random = np.random.default_rng(0)
    spellings = peer.spellings(args.weights)
    rates = {}
    for precision in args.precision:
        # An outer product makes varied data on the device, with no large upload.
        column, row = (
            peer.upload(random.random(shape, DTYPES[precision]), args.backend)
            for shape in ((ny, 1), (1, nx))
        )
        field = column * row
        if peer.download(field[:1, :1]).dtype != DTYPES[precision]:
            raise ValueError(f"no {precision} precision")
        for spelling in spellings:
            check_corners(peer, field, spelling(field), args.weights)
        for passes in args.passes:
            seconds = min(seconds_per_pass(peer, each, field, passes) for each in spellings)
            rates[precision, passes] = nx * ny / seconds / 1e9
    return rates


def time_flowinit(args: argparse.Namespace) -> Rates:
    rates = {}
    for precision, passes in itertools.product(args.precision, args.passes):
        command = [args.bench, "--kernel", "filter", "--size", "{}x{}".format(*args.size)]
        command += ["--precision", precision, "--passes", str(passes)]
        command += ["--stencil", ",".join(str(w) for row in args.weights for w in row)]
        command += ["--backend", args.backend, "--json"]
        results = json.loads(subprocess.check_output(command))["results"]
        tuned = next(result for result in results if result["variant"] == "tuned")
        if not tuned["verified"]:
            raise ValueError(f"{precision}, {passes} passes: not verified")
        rates[precision, passes] = tuned["gcell_per_s"]
    return rates


def measure(args: argparse.Namespace) -> tuple[dict[str, Rates], dict[str, Exception]]:
    """Each peer has its own process: they start up together, and a crash stops only one."""
    os.environ.update(ENVIRONMENT)
    rates: dict[str, Rates] = {}
    failures: dict[str, Exception] = {}
    try:
        print("Timing flowinit", file=sys.stderr)
        rates["flowinit"] = time_flowinit(args)
    except Exception as error:
        failures["flowinit"] = error
    installed = [name for name in PEERS if importlib.util.find_spec(name)]
    print("Starting the peers", file=sys.stderr)
    spawn = multiprocessing.get_context("spawn")
    workers = {name: ProcessPoolExecutor(1, spawn) for name in installed}
    versions = {name: worker.submit(start_peer, name) for name, worker in workers.items()}
    wait(versions.values())  # nothing else may run while a peer tunes itself or is timed
    for name, worker in workers.items():
        with worker:
            try:
                label = f"{PEERS[name]} {versions[name].result()}"
                print(f"Compiling, checking and timing {label}", file=sys.stderr)
                rates[label] = worker.submit(time_peer, name, args).result()
            except Exception as error:
                failures[PEERS[name]] = error
    for name in sorted(PEERS.keys() - installed):
        print(f"{PEERS[name]} is not installed", file=sys.stderr)
    return rates, failures


def print_table(rates: dict[str, Rates], args: argparse.Namespace) -> None:
    print("Filter, {}x{}, {}; ratio = flowinit's rate / this one".format(*args.size, args.backend))
    print("The peers make one pass per call.")
    print(f"{'precision':<10}{'passes':>6}  {'program':<28}{'Gcell/s':>10}{'ratio':>8}")
    for case in itertools.product(args.precision, args.passes):
        for label, rate in rates.items():
            ratio = f"{rates['flowinit'][case] / rate[case]:.2f}" if "flowinit" in rates else "-"
            print(f"{case[0]:<10}{case[1]:>6}  {label:<28}{rate[case]:>10.2f}{ratio:>8}")


def matching(pattern: str, text: str, expected: str) -> str:
    if not re.fullmatch(pattern, text):
        raise argparse.ArgumentTypeError(f"expected {expected}, not {text!r}")
    return text


def size(text: str) -> list[int]:
    return [int(n) for n in matching(r"[1-9]\d*x[1-9]\d*", text, "NXxNY").split("x")]


def precisions(text: str) -> list[str]:
    return [matching("single|double", word, "single or double") for word in text.split(",")]


def counts(text: str) -> list[int]:
    return [int(matching(r"[1-9]\d*", word, "a positive integer")) for word in text.split(",")]


def weights(text: str) -> Weights:
    given = np.array(text.split(","), float)
    if given.size not in (9, 25, 49) or not 0 < abs(given.sum()) < math.inf:
        raise argparse.ArgumentTypeError("expected 9, 25 or 49 numbers whose sum is not zero")
    return [
        list(map(float, row)) for row in (given / given.sum()).reshape(math.isqrt(given.size), -1)
    ]


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    parser.add_argument("--bench", default="flowinit-bench", help="path to flowinit-bench")
    parser.add_argument("--size", type=size, default="16384x16384", help="NXxNY")
    parser.add_argument("--precision", type=precisions, default="single,double", help="one or both")
    parser.add_argument("--passes", type=counts, default="1,48", help="numbers of passes")
    parser.add_argument("--backend", choices=("cuda", "cpu"), default="cuda", help="for all")
    parser.add_argument("--weights", type=weights, default=NEIGHBORS, help="W,W,...")
    args = parser.parse_args()
    rates, failures = measure(args)
    print_table(rates, args)
    for name, error in failures.items():
        print(f"{name} failed: {type(error).__name__}: {error}", file=sys.stderr)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
