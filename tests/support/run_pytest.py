"""Run pytest for Meson. What needs a test package that is not installed skips, and says so."""

import re
import sys
from importlib import metadata
from pathlib import Path

MESON_SKIP = 77
REQUIREMENTS = Path(__file__).parent.parent / "requirements.txt"


def is_installed(package):
    return any(True for _ in metadata.distributions(name=package))


def advice(what):
    return f"needs {what}: install tests/requirements.txt, or use scripts/test"


def skip_all(what):
    print(f"skipped: {advice(what)}", flush=True)
    sys.exit(MESON_SKIP)


def missing_module(error):
    while error and not isinstance(error, ModuleNotFoundError):
        error = error.__cause__
    return error and error.name


try:
    import pytest
except ImportError:
    skip_all("pytest")
if int(pytest.__version__.split(".")[0]) < 7:
    skip_all("pytest 7 or later")


class SkipFailedImports:
    @staticmethod
    def amend(report, call):
        if module := call.excinfo and missing_module(call.excinfo.value):
            report.outcome = "skipped"
            report.longrepr = (report.fspath, 1, advice(module))

    @pytest.hookimpl(hookwrapper=True)
    def pytest_make_collect_report(self):
        report = (yield).get_result()
        if report.failed:
            self.amend(report, report.call)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_makereport(self, call):
        report = (yield).get_result()
        if report.failed:
            self.amend(report, call)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_load_initial_conftests(self):
        outcome = yield
        self.needed_by_conftest = outcome.excinfo and missing_module(outcome.excinfo[1])


arguments = ["-q", "-rsfE", *sys.argv[1:]]
if all(map(is_installed, re.findall(r"^\w[\w.-]*", REQUIREMENTS.read_text(), re.MULTILINE))):
    sys.exit(pytest.main(arguments))  # here, an import that fails is a fault

plugin = SkipFailedImports()
status = pytest.main(arguments, plugins=[plugin])
if plugin.needed_by_conftest:
    skip_all(plugin.needed_by_conftest)
sys.exit(MESON_SKIP if status == pytest.ExitCode.NO_TESTS_COLLECTED else status)
