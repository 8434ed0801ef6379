"""Finds the binary of an earlier release, building it if need be."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def git(*words: str) -> bytes:
    return subprocess.run(["git", *words], cwd=ROOT, stdout=subprocess.PIPE, check=True).stdout


def binary_of(name: str) -> Path:
    """`name` is a binary or a commit. A commit is built once, inside an export of its tree."""
    if Path(name).is_file():
        return Path(name).resolve()
    commit = git("rev-parse", "--verify", f"{name}^{{commit}}").decode().strip()
    tree = ROOT / "build/releases" / commit
    binary = tree / "build/noworse"
    if not binary.exists():
        shutil.rmtree(tree, ignore_errors=True)
        tree.mkdir(parents=True)
        subprocess.run(["tar", "-x"], cwd=tree, input=git("archive", commit), check=True)
        for arguments in (
            ["-S", ".", "-B", "build", "-DCMAKE_UNITY_BUILD=ON", "-DNOWORSE_TESTS=OFF"],
            ["--build", "build", "--parallel", str(os.cpu_count() or 1)],
        ):
            subprocess.run(["cmake", *arguments], cwd=tree, stdout=sys.stderr, check=True)
    return binary
