"""Ctrl-C and the progress bar, in a script on a terminal."""

import os
import pty
import re
import select
import signal
import subprocess
import sys
import termios
import time
from contextlib import contextmanager

from conftest import POOL


@contextmanager
def script(text):
    """Gives the process, and a function that waits until its terminal shows a pattern."""
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 100))
    # A shell ignores Ctrl-C for its background jobs, and Python would inherit that.
    start = "import signal, millrace; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
    process = subprocess.Popen([sys.executable, "-c", start + text, POOL], stdout=theirs, stderr=theirs)
    shown = b""

    def wait_for(pattern, seconds=120):
        nonlocal shown
        deadline = time.monotonic() + seconds
        while not (found := re.search(pattern, shown.decode(errors="replace"))):
            assert select.select([ours], [], [], max(0, deadline - time.monotonic()))[0], shown
            shown += os.read(ours, 4096)
        return found

    try:
        yield process, wait_for
    finally:
        process.kill()
        process.wait()
        os.close(ours)
        os.close(theirs)


def test_a_long_run_shows_progress_and_goes_on_after_ctrl_c():
    text = """
import sys
sim = millrace.Simulation(sys.argv[1])
try:
    sim.advance(1e4)
except KeyboardInterrupt:
    stopped, rows = sim.time, sim.probes["time"]
    sim.advance(0.125)
    print("went on:", 0 < stopped == rows[-1], sim.time == stopped + 0.125)
sim.advance(1e4)
"""
    with script(text) as (process, wait_for):
        wait_for(r"Simulating: +\d+ % .* left")
        process.send_signal(signal.SIGINT)
        assert wait_for(r"went on: (\w+ \w+)\s", seconds=5)[1] == "True True"
        process.send_signal(signal.SIGINT)
        assert process.wait(5) == -signal.SIGINT


def test_ctrl_c_is_heard_while_kernels_compile(tmp_path, monkeypatch):
    monkeypatch.setenv("POCL_CACHE_DIR", str(tmp_path))
    with script("import sys; millrace.Simulation(sys.argv[1], device='pocl')") as (process, wait_for):
        wait_for("Starting: ")
        process.send_signal(signal.SIGINT)
        assert process.wait(2) == -signal.SIGINT


def test_a_script_ends_cleanly_while_a_simulation_runs():
    text = """
import sys, threading, time
sim = millrace.Simulation(sys.argv[1])
threading.Thread(target=sim.advance, args=[1e4], daemon=True).start()
time.sleep(0.2)
print("ending")
"""
    with script(text) as (process, wait_for):
        wait_for("ending")
        assert process.wait(5) == 0


def test_a_stopped_sweep_goes_on(tmp_path):
    text = """
import sys
values = {"solid.raft.density": range(300, 700, 100)}
table = millrace.sweep(sys.argv[1], values, seconds=0.5, keep="runs", summarize=lambda run: {})
print("rows:", len(table["solid.raft.density"]))
"""

    def kept():
        return {path: path.stat().st_mtime_ns for path in tmp_path.glob("runs/*.npz")}

    with script(text) as (process, _):
        while not kept():
            assert process.poll() is None
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)
        assert process.wait(5) == -signal.SIGINT
    first = kept()
    assert len(first) < 4
    with script(text) as (_, wait_for):
        wait_for("rows: 4")
    assert len(kept()) == 4 and first.items() <= kept().items()
