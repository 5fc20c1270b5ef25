"""scripts/run on a mock machine, and the count that ends scripts/test."""

import json
import shutil
import subprocess
import sys

import pytest

REAL_TOOLS = "bash cat chmod dirname env flock mkdir mv readlink rmdir sleep touch tr"
# Each reads its standard input and chatters, as the real ones may.
MOCK = '#!/usr/bin/env bash\necho "${0##*/} $*" >>"$MACHINE/calls"; cat >/dev/null; echo chatter\n'
MOCKS = {
    "sudo": 'exec "$@"',
    "apt-get": 'for name; do [[ $name == -* ]] || touch "$MACHINE/$name"; done',
    "cc": "",
    "pkg-config": "[[ -e $MACHINE/lib${2#lib}-dev ]]",
    "meson": """[[ $1 == setup ]] || exit 0
        cd "$QNNLINT_BUILD"; mkdir -p meson-info src/cli; touch build.ninja
        [[ $* == *executor=enabled* ]] && value=enabled || value=auto
        echo "[{name: executor, value: $value, }]" >meson-info/intro-buildoptions.json""",
    "ninja": """mkdir "$MACHINE/busy" || exit 1; sleep 0.05; rmdir "$MACHINE/busy"
        [[ ! -e $MACHINE/broken ]] || exit 1
        printf '#!/usr/bin/env bash\\necho "$PWD $*"; cat; exit 1' >"$2/$3.new"
        chmod +x "$2/$3.new"; [[ -e $2/$3 ]] || mv "$2/$3.new" "$2/$3" """,
}


class Machine:
    def __init__(self, folder, script):
        self.folder, self.script = folder, script
        tools = folder / "bin"
        tools.mkdir()
        for name in REAL_TOOLS.split():
            (tools / name).symlink_to(shutil.which(name))
        for name, body in MOCKS.items():
            (tools / name).write_text(MOCK + body)
            (tools / name).chmod(0o755)
        self.environment = {"PATH": tools, "MACHINE": folder, "QNNLINT_BUILD": folder / "a build"}

    def start(self, *arguments):
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        command = [self.script, *arguments]
        return subprocess.Popen(command, cwd=self.folder, env=self.environment, text=True, **pipes)

    def run(self, *arguments):
        (self.folder / "calls").write_text("")
        child = self.start(*arguments)
        return *child.communicate("input\n"), child.returncode

    def calls(self, holding):
        calls = (self.folder / "calls").read_text().splitlines()
        return [call for call in calls if holding in call and not call.startswith("sudo")]


@pytest.fixture
def machine(root, tmp_path):
    return Machine(tmp_path.resolve(), root / "scripts" / "run")


def test_the_streams_the_folder_and_the_status_are_the_commands(machine):
    output, _, status = machine.run("check", "-")
    assert (output, status) == (f"{machine.folder} check -\ninput\n", 1)


def test_it_installs_and_builds_only_what_the_command_needs(machine):
    machine.run("check")
    assert machine.calls(" install ")[0].endswith("--no-remove libjansson-dev")
    assert machine.calls("ninja")[0].endswith("build src/cli/qnnlint")

    machine.run("run")
    assert machine.calls(" install ")[0].endswith("--no-remove libopenblas-dev libarchive-dev")
    assert machine.calls("setup --reconfigure -Dexecutor=enabled")
    assert machine.calls("ninja")[0].endswith("qnnlint backends executor")

    for command in ["run", "check"]:
        assert machine.run(command)[1] == ""
        assert machine.calls("apt-get") + machine.calls("meson") == []


def test_without_apt_it_names_what_is_missing(machine):
    (machine.folder / "bin" / "apt-get").unlink()
    output, errors, status = machine.run("check")
    assert (output, status) == ("", 2)
    assert errors.endswith(": libjansson-dev\n")


def test_a_failed_build_does_not_run_the_old_command(machine):
    machine.run("check")
    (machine.folder / "broken").touch()
    assert machine.run("check") == ("", "chatter\n", 2)


def test_two_at_once_take_turns(machine):
    children = [machine.start("socs") for _ in range(3)]
    assert [child.communicate("")[0] for child in children] == [f"{machine.folder} socs\n"] * 3
    assert len(machine.calls("meson setup")) == 1


@pytest.mark.parametrize(
    "result, output, line",
    [
        ("OK", "100%: Checks: 7, Failures: 0, Errors: 0\n", "7 passed, 0 failed, 0 skipped"),
        ("FAIL", "57%: Checks: 7, Failures: 1, Errors: 2\n", "4 passed, 3 failed, 0 skipped"),
        ("FAIL", "100%: Checks: 7, Failures: 0, Errors: 0\n", "7 passed, 1 failed, 0 skipped"),
        ("OK", "5 passed, 2 skipped, 1 warning in 0.3s\n", "5 passed, 0 failed, 2 skipped"),
        ("FAIL", "1 failed, 5 passed, 2 errors in 61s (0:01:01)", "5 passed, 3 failed, 0 skipped"),
        ("TIMEOUT", "...", "0 passed, 1 failed, 0 skipped"),
        ("SKIP", "skipped: needs pytest\n", "0 passed, 0 failed, 1 skipped"),
        ("OK", "", "1 passed, 0 failed, 0 skipped"),
    ],
)
def test_cases_are_counted(root, tmp_path, result, output, line):
    log = tmp_path / "testlog.json"
    log.write_text(json.dumps({"result": result, "stdout": output}) + "\n")
    command = [sys.executable, root / "scripts" / "lib" / "tally.py", log]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.stdout, done.returncode) == (line + "\n", int(" 0 failed" not in line))
