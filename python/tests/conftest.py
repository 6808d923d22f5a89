import os
import subprocess
from pathlib import Path

import pytest

import millrace

TESTS = Path(__file__).resolve().parent
REPOSITORY = TESTS.parent.parent
POOL = TESTS / "pool.toml"
PROGRAM = REPOSITORY / os.environ.get("CARGO_TARGET_DIR", "target") / "debug" / "millrace"


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # The drivers' caches stay where they are, so that no kernel is compiled again.
    monkeypatch.setattr(millrace._native, "cache_folder", lambda: tmp_path / "cache")


@pytest.fixture
def pool():
    return millrace.Scene.load(POOL)


def program(*arguments, fails=False):
    """Runs the command line, and returns its standard error."""
    ended = subprocess.run([PROGRAM, *map(str, arguments)], capture_output=True, text=True, timeout=300)
    assert (ended.returncode != 0) == fails, ended.stderr
    return ended.stderr


def assert_same_bits(first, second):
    assert list(first) == list(second)
    for name in first:
        assert (first[name].dtype, first[name].tobytes()) == (second[name].dtype, second[name].tobytes()), name


def write_cube(path, side):
    corners = [f"v {x} {y} {z}" for x in (0, side) for y in (0, side) for z in (0, side)]
    faces = ["f 1 2 4 3", "f 5 7 8 6", "f 1 5 6 2", "f 3 4 8 7", "f 1 3 7 5", "f 2 6 8 4"]
    Path(path).write_text("\n".join(corners + faces) + "\n")
