import json
import subprocess

import pytest


@pytest.fixture(scope="session")
def driver(build):
    def run(graphs, *arguments, stdout=subprocess.PIPE, **options):
        return subprocess.run(
            [build / "tests" / "report" / "report-driver", *arguments],
            input=json.dumps({"graphs": graphs} | options).encode(),
            stdout=stdout,
            stderr=subprocess.PIPE,
        )

    return run


@pytest.fixture(scope="session")
def render(driver):
    """Give the report on some made-up graphs."""

    def run(report_format, *graphs, **options):
        done = driver(graphs, report_format, **options)
        assert done.returncode == 0, done.stderr
        return done.stdout.decode()

    return run
