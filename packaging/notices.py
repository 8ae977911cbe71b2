"""Adds to an unpacked wheel the licences of the conda packages whose libraries it bundles."""

import argparse
import json
import re
import shutil
from pathlib import Path
from typing import Any

# These are compiled into the library, from Debian's packages.
BUILT_IN = {"stb_truetype": "libstb-dev", "DejaVu Sans": "fonts-dejavu-core"}


def packages_by_library(environment: Path) -> dict[str, dict[str, Any]]:
    records = [json.loads(path.read_bytes()) for path in environment.glob("conda-meta/*.json")]
    return {name: record for record in records for name in record["files"]}


def licence_files(package: dict[str, Any], environment: Path) -> list[Path]:
    unpacked = Path(package["extracted_package_dir"], "info", "licenses").rglob("*")
    installed = (environment / name for name in package["files"] if "share/licenses/" in name)
    found = [path for path in (*unpacked, *installed) if path.is_file()]
    # GCC's runtime brings only the text of its exception.
    return found + [Path("/usr/share/common-licenses/GPL-3")] * ("GPL-3" in package["license"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wheel", type=Path)
    parser.add_argument("environment", type=Path)
    options = parser.parse_args()
    (information,) = options.wheel.glob("*.dist-info")
    owners = packages_by_library(options.environment)
    lines, notices = ["This wheel bundles these, each under its own licence.", ""], {}
    for library in sorted(options.wheel.glob("flowinit.libs/*")):
        package = owners["lib/" + re.sub(r"-[0-9a-f]{8}(?=\.so)", "", library.name)]
        notices[package["name"]] = licence_files(package, options.environment)
        recipe = f"conda-forge's {package['name']} {package['version']} {package['build']}"
        lines.append(f"{library.name}: {package['license']}; {recipe}")
    for part, name in BUILT_IN.items():
        notices[name] = [Path("/usr/share/doc", name, "copyright")]
        lines.append(f"{part}, in libflowinit and flowinit-bench: Debian's {name}")
    lines += ["", "Each conda package's info/recipe/ says where its source is. The libraries are"]
    lines += ["linked dynamically, and may be replaced in flowinit.libs/."]
    for name, paths in notices.items():
        if not paths:
            parser.error(f"{name} has no licence file")
        (folder := information / "licenses" / name).mkdir(parents=True)
        for path in paths:
            shutil.copyfile(path, folder / path.name)
    (information / "licenses" / "NOTICE").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
