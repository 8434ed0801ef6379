"""Tells how this Python finds a project that is installed in it.

The arguments are the project's trees, with the working tree first. NOWORSE_MANIFESTS has a line for
each file that declares a package. The output has the fields of `PythonInstall` in redirect.h.
"""

from __future__ import annotations

import json
import os
import re
import sys
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path
from urllib.parse import unquote

CODE_FOLDERS = "", "src", "lib", "python"


def import_folders() -> Iterator[str]:
    yield from sys.path[1:]
    for name, module in list(sys.modules.items()):
        if name.startswith("__editable__"):
            yield from map(os.path.dirname, getattr(module, "MAPPING", {}).values())


def has_import_hook() -> bool:
    """Whether an editable install takes precedence over the search path."""
    first = [type(each).__module__ for each in sys.meta_path[:2]]
    return any("editable" in each for each in first + [p for p in sys.path if "/build/" in p])


def normalised(name: str | None) -> str:
    return re.sub(r"[-_.]+", "-", name or "").lower()


def folders_by_package_name() -> dict[str, Path]:
    folders = {}
    for manifest in map(Path, os.environ["NOWORSE_MANIFESTS"].splitlines()):
        text = manifest.read_text(errors="replace") if manifest.is_file() else ""
        if name := re.search(r"""(?m)(?:^\s*|setup\()name\s*=\s*["']?([\w.-]+)""", text):
            folders[normalised(name[1])] = manifest.parent
    return folders


def modules_of(package: metadata.Distribution) -> list[metadata.PackagePath]:
    """A build may write the version into a copy, so that file is left out."""
    return [
        each
        for each in package.files or ()
        if each.suffix == ".py" and each.parts[0] != ".." and each.name != "_version.py"
    ]


def has_all(folder: Path, modules: list[metadata.PackagePath]) -> bool:
    tops = {each.parts[0] for each in modules}
    return all(any((folder / code / top).exists() for code in CODE_FOLDERS) for top in tops)


def outdated_in(folder: Path, modules: list[metadata.PackagePath]) -> Iterator[Path]:
    for module in modules:
        for own in (folder / code / module for code in CODE_FOLDERS):
            if own.is_file() and own.read_bytes() != module.read_binary():
                yield own


def main(trees: list[str]) -> None:
    for folder in import_folders():
        print("path", folder)
    named = folders_by_package_name()
    for package in metadata.distributions():
        origin = json.loads(package.read_text("direct_url.json") or "{}")
        source = Path(os.path.realpath(unquote(origin.get("url", "")[len("file://") :]) or "/"))
        is_ours = "dir_info" in origin and any(f"{source}/".startswith(f"{t}/") for t in trees)
        is_editable = origin.get("dir_info", {}).get("editable")
        if not origin or (is_editable and not (is_ours and has_import_hook())):
            continue
        home = source if is_ours else named.get(normalised(package.metadata["Name"]))
        if home:
            print("fixed", package.metadata["Name"])
        # A manifest may compute the name, and then only the modules tell.
        modules = modules_of(package)
        if home or ("dir_info" in origin and has_all(Path(trees[0]), modules)):
            for file in outdated_in(home or Path(trees[0]), modules):
                print("outdated", file)


if __name__ == "__main__":
    main(sys.argv[1:])
