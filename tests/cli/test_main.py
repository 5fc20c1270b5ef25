import os
import pty
import re
import subprocess

import pytest


def test_every_command_has_help(qnnlint):
    overview = qnnlint("--help", status=0).stdout
    commands = re.findall(r"^  (\w+) ", overview.split("Options:")[0], re.M)
    assert {"caps", "socs", "explain"} <= set(commands)
    for command in commands:
        text = qnnlint(command, "--help", status=0).stdout
        assert text.startswith(f"Usage: qnnlint {command}")
        assert qnnlint("help", command, status=0).stdout == text


def test_version(qnnlint):
    assert re.fullmatch(r"qnnlint \d+\.\d+\.\d+\n", qnnlint("--version", status=0).stdout)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Usage: qnnlint COMMAND"),
        (["cpas"], "did you mean caps"),
        (["--verison"], "did you mean --version"),
        (["caps", "--formt=json"], "unknown option '--formt'; did you mean --format?"),
        (["caps", "-z"], "unknown option '-z'"),
        (["caps", "--backend"], "--backend needs a value"),
        (["caps", "--format", "xml"], "--format must be text, json or csv, not 'xml'"),
        (["\x1b[2Jx\u009b"], "'\\x1b[2Jx\\u009b'"),
        (["a\u202eb##[error]"], "'a\\u202eb\\x23#[error]'"),
    ],
)
def test_bad_usage_goes_to_standard_error(qnnlint, arguments, message):
    done = qnnlint(*arguments, status=2)
    assert message in done.stderr
    assert not done.stdout


def test_a_closed_pipe_ends_quietly(program):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([program, "caps"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")


def test_a_full_disk_is_reported(program):
    with open("/dev/full", "w") as full:
        done = subprocess.run([program, "caps"], stdout=full, stderr=subprocess.PIPE)
    assert done.returncode == 2
    assert b"No space left" in done.stderr


@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_colour_follows_the_terminal(program, qnnlint, no_color, coloured):
    reader, writer = pty.openpty()
    environment = {**os.environ, "NO_COLOR": no_color, "TERM": "xterm"}
    subprocess.run([program, "socs", "57"], stdout=writer, env=environment, check=True)
    shown = os.read(reader, 4096)
    os.close(reader)
    os.close(writer)
    assert (b"\x1b[" in shown) == coloured
    assert "\x1b" not in qnnlint("socs", "57", env=environment).stdout
