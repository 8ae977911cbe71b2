"""The C and CUDA sources, as text."""

import re


def sources(root):
    """Each file's code without its comments, by its path from the root."""
    paths = sorted(path for top in ("src", "kernels") for path in (root / top).rglob("*"))
    return {
        path.relative_to(root): re.sub(r"//[^\n]*|/\*.*?\*/", "", path.read_text(), flags=re.S)
        for path in paths
        if path.suffix in (".c", ".h", ".cu", ".cuh")
    }
