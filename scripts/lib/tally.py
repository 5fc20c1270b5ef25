"""Count the Check and pytest cases in a testlog.json of Meson, which only counts programs."""

import json
import re
import sys
from collections import Counter
from pathlib import Path

CHECK_TOTALS = re.compile(r"^\d+%: Checks: (\d+), Failures: (\d+), Errors: (\d+)$", re.MULTILINE)
PYTEST_TOTALS = re.compile(r"^(?:\d+ \w+(?:, )?)+ in [\d.]+s.*$", re.MULTILINE)
PYTEST_OUTCOMES = {
    "passed": "passed",
    "failed": "failed",
    "error": "failed",
    "errors": "failed",
    "skipped": "skipped",
    "xfailed": "skipped",
}
SKIP_REASON = re.compile(r"^(?:SKIPPED \[(\d+)\] \S+|skipped:) (.*)$", re.MULTILINE)


def count_cases(result: str, output: str) -> Counter[str]:
    cases: Counter[str] = Counter()
    if totals := PYTEST_TOTALS.findall(output):
        for number, word in re.findall(r"(\d+) (\w+)", totals[-1]):
            if word in PYTEST_OUTCOMES:
                cases[PYTEST_OUTCOMES[word]] += int(number)
    elif totals := CHECK_TOTALS.findall(output):
        checks, failures, errors = map(int, totals[-1])
        cases.update(passed=checks - failures - errors, failed=failures + errors)

    # A program that crashed, timed out or skipped as a whole has no totals that say so.
    outcome = {"OK": "passed", "SKIP": "skipped"}.get(result, "failed")
    if not (sum(cases.values()) if outcome == "passed" else cases[outcome]):
        cases[outcome] += 1
    return cases


def main(log: Path) -> int:
    cases: Counter[str] = Counter()
    reasons: Counter[str] = Counter()
    for line in log.read_text(encoding="utf-8").splitlines():
        program = json.loads(line)
        output = program.get("stdout") or ""
        cases += count_cases(program["result"], output)
        for number, reason in SKIP_REASON.findall(output):
            reasons[reason] += int(number or 1)
    for reason, number in reasons.most_common():
        print(f"skipped {number}: {reason}", file=sys.stderr, flush=True)
    print(f"{cases['passed']} passed, {cases['failed']} failed, {cases['skipped']} skipped")
    return 1 if cases["failed"] else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
