"""Every rule has a test that provokes it by name."""

import csv
import re

COMMENTS = {".c": r"/\*[\s\S]*?\*/|^\s*//.*", ".py": r"^\s*#.*"}


def provoked_rules(root):
    found = set()
    for suffix, comment in COMMENTS.items():
        for path in (root / "tests").rglob("*" + suffix):
            code = re.sub(comment, "", path.read_text(), flags=re.MULTILINE)
            found |= set(re.findall(r'provokes\(\s*"([\w-]+)"', code))
    return found


def test_every_rule_is_provoked(root):
    rules = set()
    for path in (root / "data" / "rules").glob("*.csv"):
        with path.open(newline="", encoding="utf-8-sig") as file:
            rules |= {row["id"] for row in csv.DictReader(file)}
    assert "datatype" in rules
    assert sorted(rules - provoked_rules(root)) == []


def test_every_check_case_is_added_to_its_suite(root):
    """A case that is defined and never added would count above without ever running."""
    for path in (root / "tests").rglob("*.c"):
        code = path.read_text()
        for case in re.findall(r"^START_TEST\((\w+)\)", code, re.MULTILINE):
            assert re.search(rf"tcase_add\w+\(\s*\w+,\s*{case}\b", code), f"{path.name}: {case}"
