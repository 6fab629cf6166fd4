"""Time commands side by side. Linux only, since memory is read from /proc."""

import os
import re
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

CHECKWEB = str(Path(sys.executable).with_name("checkweb"))
_FOUND_BROKEN_LINKS = {"checkweb": 1, "muffet": 1, "linkinator": 1, "lychee": 2}  # exit codes
_LONG = 60  # seconds; such a run is made only once

weighing = False  # reading a process's memory slows it, so that has a run of its own


class Figures(NamedTuple):
    wall: float
    cpu: float
    megabytes: float  # the peak of all its processes together, with each page that they share counted once


def measure(command, output=None):
    """Run a command once. It must succeed, or be a checker that found broken links."""
    peak, done = 0, threading.Event()

    def watch():
        nonlocal peak
        while weighing and not done.wait(min(0.5, 0.02 + (time.perf_counter() - started) / 100)):
            peak = max(peak, _resident(process.pid))

    with open(output or os.devnull, "wb") as out, tempfile.TemporaryFile() as errors:
        started = time.perf_counter()
        process = subprocess.Popen(command, stdout=out, stderr=errors, stdin=subprocess.DEVNULL)
        threading.Thread(target=watch).start()
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - started
        done.set()
        process.returncode = os.waitstatus_to_exitcode(status)
        program = command[2] if command[0] == "env" else command[0]  # as in: env NAME=VALUE muffet
        if process.returncode not in (0, _FOUND_BROKEN_LINKS.get(Path(program).name)):
            errors.seek(0)
            sys.exit(f"{command} exited with {process.returncode}: {errors.read()[-500:].decode()}")
    return Figures(wall, usage.ru_utime + usage.ru_stime, peak / 1e6)


def compare(title, contenders, runs):
    """Print each one's medians, and its wall time over the first one's. They take turns, to share any noise.

    A contender is a command, or a function that returns Figures.
    """
    global weighing
    run = {name: each if callable(each) else partial(measure, each) for name, each in contenders.items()}
    weighing = True
    first = {name: once() for name, once in run.items()}  # it also warms the caches
    weighing = False
    samples = {name: [] for name in run if first[name].wall < _LONG}
    for _ in range(runs):
        for name, each in samples.items():
            each.append(run[name]())
    medians = {
        name: Figures(*map(statistics.median, zip(*samples.get(name, [once]), strict=True)))._replace(
            megabytes=once.megabytes
        )
        for name, once in first.items()
    }
    unit = next(iter(medians.values())).wall
    print(f"\n{title:<44}{'wall s':>8}{'CPU s':>8}{'MB':>7}{'ratio':>8}")
    for name, figures in medians.items():
        print(f"  {name:<42}{figures.wall:8.2f}{figures.cpu:8.2f}{figures.megabytes:7.0f}{figures.wall / unit:8.2f}")
    sys.stdout.flush()
    return medians


def _resident(pid):
    size = 0
    with suppress(OSError):  # it has just ended
        size = sum(1024 * int(kb) for kb in re.findall(r"\nPss: +(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text()))
        for children in Path(f"/proc/{pid}/task").glob("*/children"):
            size += sum(map(_resident, children.read_text().split()))
    return size
