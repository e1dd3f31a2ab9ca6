#!/usr/bin/env python3
"""Counts the cases in Meson's .json logs, or in cmocka's output. Fails if any case did."""

import json
import re
import sys
from collections import Counter
from pathlib import Path

# cmocka's lines, or pytest's.
OUTCOMES = {
    "passed": r"^\[       OK \] (.*)|::(.*) PASSED",
    "failed": r"^\[  FAILED  \] ([a-z][\w ,-]*)$|::(.*) (?:FAILED|ERROR)",
    "skipped": r"^\[  SKIPPED \] ([a-z][\w ,-]*)$|::(.*) SKIPPED",
}


def read_tests(path: Path) -> list[dict[str, str]]:
    text = path.read_text(errors="replace")
    if path.suffix == ".json":
        return [json.loads(line) for line in text.splitlines()]
    return [{"name": path.stem, "stdout": text, "result": "OK" if "[  PASSED" in text else "FAIL"}]


def main() -> int:
    total: Counter[str] = Counter()
    for path in sys.argv[1:]:
        for test in read_tests(Path(path)):
            output = f"{test.get('stdout', '')}\n{test.get('stderr', '')}"
            counts = {k: len(set(re.findall(p, output, re.M))) for k, p in OUTCOMES.items()}
            # A crash is a failure, and a program with no cases of its own is one case.
            if test["result"] != "OK":
                counts["failed"] = max(counts["failed"], 1)
            elif not any(counts.values()):
                counts["passed"] = 1
            for reason in re.findall(r"^(?:skipped:|SKIPPED \[\d+\]) (.*)", output, re.M):
                print(f"skipped in {test['name']}: {reason}")
            total.update(counts)
    skipped = f", {total['skipped']} skipped" if total["skipped"] else ""
    print(f"{total['passed']} passed, {total['failed']} failed{skipped}")
    return int(total["failed"] > 0 or total["passed"] == 0)


if __name__ == "__main__":
    sys.exit(main())
