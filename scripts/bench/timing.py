"""Times whole commands against each other."""

import os
import statistics
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

Command = list[str | Path]


@dataclass
class Cost:
    seconds: float
    peak_megabytes: float


def run_once(command: Command, cpu_time: bool) -> Cost:
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as child:
        _, status, usage = os.wait4(child.pid, 0)
        child.returncode = os.waitstatus_to_exitcode(status)
    wall = time.perf_counter() - start
    if child.returncode not in (0, 1):  # 1 is a verdict
        raise subprocess.CalledProcessError(child.returncode, command)
    return Cost(usage.ru_utime + usage.ru_stime if cpu_time else wall, usage.ru_maxrss * 1024e-6)


def race(commands: list[Command], rounds: int, cpu_time: bool) -> list[Cost]:
    """The commands take turns, so that a slow spell of the machine falls on all of them."""
    laps = [[run_once(command, cpu_time) for command in commands] for _ in range(rounds)]
    return [
        Cost(statistics.median(c.seconds for c in costs), max(c.peak_megabytes for c in costs))
        for costs in zip(*laps, strict=True)
    ]
