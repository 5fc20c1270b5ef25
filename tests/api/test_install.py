import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from chains import chain, conv, dump

STRICT = "-Wall", "-Wextra", "-Wpedantic", "-Werror"
LANGUAGES = {"c": ("cc", "-std=c99"), "c++": ("c++", "-std=c++11")}


def output(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done
    return done.stdout


@pytest.fixture(scope="module")
def options(build):
    listed = json.loads((build / "meson-info" / "intro-buildoptions.json").read_text())
    return {option["name"]: option["value"] for option in listed}


@pytest.fixture(scope="module")
def prefix(build, options, tmp_path_factory):
    staging = tmp_path_factory.mktemp("install")
    output("meson", "install", "-C", build, "--no-rebuild", "--destdir", staging)
    return staging / options["prefix"].lstrip("/")


@pytest.fixture(scope="module")
def libdir(prefix, options):
    return prefix / options["libdir"]


def compiler(language):
    name, standard = LANGUAGES[language]
    if not shutil.which(name):
        pytest.skip(f"needs {name}")
    return name, standard, *STRICT, "-x", language


def symbols(*arguments):
    listing = output("nm", "--defined-only", "--extern-only", *arguments)
    return set(re.findall(r"^\w+ [^A] (\w+)", listing, re.MULTILINE))


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("linkage", ["shared", "static"])
def test_a_program_builds_with_pkg_config(prefix, libdir, options, tmp_path, language, linkage):
    query = [f"--define-variable=prefix={prefix}", "--cflags", "--libs"]
    query += ["--static"] * (linkage == "static")
    flags = output("pkg-config", *query, libdir / "pkgconfig" / "qnnlint.pc").split()
    if linkage == "static":
        flags[flags.index("-lqnnlint")] = "-l:libqnnlint.a"
    flags += [f"-fsanitize={options['b_sanitize']}"] * (options["b_sanitize"] != "none")
    flags += ["--coverage"] * options["b_coverage"]

    shutil.copy(Path(__file__).with_name("consumer.c"), tmp_path)
    output(*compiler(language), "consumer.c", "-o", "consumer", *flags, cwd=tmp_path)
    graph = dump(tmp_path / "model.json", chain(conv("a"), conv("b")))
    environment = os.environ | ({"LD_LIBRARY_PATH": str(libdir)} if linkage == "shared" else {})
    printed = output(tmp_path / "consumer", graph, env=environment)
    assert printed == "0 of 2 rejected\n1 of 1 rejected datatype\n"


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_header_stands_alone_and_is_in_the_umbrella(prefix, language):
    folder = prefix / "include" / "qnnlint"
    headers = [path for path in sorted(folder.glob("*.h")) if "QNNLINT_API" in path.read_text()]
    output(*compiler(language), "-fsyntax-only", f"-I{prefix}/include", *headers)
    umbrella = (folder / "qnnlint.h").read_text()
    assert [path.name for path in headers if f"<qnnlint/{path.name}>" not in umbrella] == []


def test_the_library_exports_what_its_headers_declare_and_no_more(prefix, libdir):
    headers = "".join(path.read_text() for path in (prefix / "include" / "qnnlint").glob("*.h"))
    declared = set(re.findall(r"^QNNLINT_API [^(;]*\b(qnnlint_\w+)\(", headers, re.MULTILINE))
    assert "qnnlint_graph_check" in declared
    assert symbols("--dynamic", libdir / "libqnnlint.so") == declared
    assert "libqnnlint.so.0" in output("readelf", "--dynamic", libdir / "libqnnlint.so")


def test_the_archive_keeps_to_its_prefixes(libdir):
    names = symbols(libdir / "libqnnlint.a")
    assert {name for name in names if not name.startswith(("qnnlint_", "ql_", "__"))} == set()


def test_the_library_can_neither_print_nor_exit(libdir):
    listing = output("nm", "--dynamic", "--undefined-only", libdir / "libqnnlint.so")
    used = set(re.findall(r"U (?:__)?(\w+?)(?:_chk)?\b", listing))
    assert "calloc" in used
    banned = "stdout stderr printf puts putchar perror exit _exit abort assert_fail getenv"
    assert used & set(banned.split()) == set()
