import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from chains import chain, conv, dump

STRICT = "-Wall", "-Wextra", "-Wpedantic", "-Werror"
LANGUAGES = {"c": "-std=c99", "c++": "-std=c++11"}


def output(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done
    return done.stdout


@pytest.fixture(scope="module")
def prefix(build, options, tmp_path_factory):
    staging = tmp_path_factory.mktemp("install")
    output("meson", "install", "-C", build, "--no-rebuild", "--destdir", staging)
    return staging / options["prefix"].lstrip("/")


@pytest.fixture(scope="module")
def libdir(prefix, options):
    return prefix / options["libdir"]


@pytest.fixture
def compiler(c_compiler, language):
    if language == "c++" and not shutil.which("c++"):
        pytest.skip("needs c++")
    # So that clang links the C++ half of a sanitizer's runtime.
    driver = ["--driver-mode=g++"] * (language == "c++" and "clang" in " ".join(c_compiler))
    return *c_compiler, *driver, LANGUAGES[language], *STRICT, "-x", language


def symbols(*arguments):
    listing = output("nm", "--defined-only", "--extern-only", *arguments)
    return set(re.findall(r"^\w+ [^A] (\w+)", listing, re.MULTILINE))


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("linkage", ["shared", "static"])
def test_a_program_builds_with_pkg_config(prefix, libdir, compiler, tmp_path, linkage):
    query = [f"--define-variable=prefix={prefix}", "--cflags", "--libs"]
    query += ["--static"] * (linkage == "static")
    flags = output("pkg-config", *query, libdir / "pkgconfig" / "qnnlint.pc").split()
    flags += ["-lstdc++"] * ("c++" in compiler)
    if linkage == "static":
        flags[flags.index("-lqnnlint")] = "-l:libqnnlint.a"

    shutil.copy(Path(__file__).with_name("consumer.c"), tmp_path)
    output(*compiler, "consumer.c", "-o", "consumer", *flags, cwd=tmp_path)
    graph = dump(tmp_path / "model.json", chain(conv("a"), conv("b")))
    environment = os.environ | ({"LD_LIBRARY_PATH": str(libdir)} if linkage == "shared" else {})
    printed = output(tmp_path / "consumer", graph, env=environment)
    assert printed == "0 of 2 rejected\n1 of 1 rejected datatype\n"


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_header_stands_alone_and_is_in_the_umbrella(prefix, compiler):
    folder = prefix / "include" / "qnnlint"
    headers = [path for path in sorted(folder.glob("*.h")) if "QNNLINT_API" in path.read_text()]
    output(*compiler, "-fsyntax-only", f"-I{prefix}/include", *headers, cwd=prefix)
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


def test_the_library_can_neither_print_nor_exit(libdir, options):
    if options["b_coverage"]:
        pytest.skip("the coverage runtime does both")
    listing = output("nm", "--dynamic", "--undefined-only", libdir / "libqnnlint.so")
    used = set(re.findall(r"U (?:__)?(\w+?)(?:_chk)?\b", listing))
    assert "calloc" in used
    banned = "stdout stderr printf puts putchar perror exit _exit abort assert_fail getenv"
    assert used & set(banned.split()) == set()
