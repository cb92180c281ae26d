"""tally.py STATUS REPORT...: prints the closing line for JUnit reports.

A run that failed outside any test, as in a linter, counts as one failure.
"""

import sys
from collections import Counter
from xml.etree import ElementTree


def outcome(case: ElementTree.Element) -> str:
    marks = {child.tag for child in case}
    if marks & {"failure", "error"}:
        return "failed"
    return "skipped" if "skipped" in marks else "passed"


def main(status: str, *reports: str) -> None:
    cases = (case for report in reports for case in ElementTree.parse(report).iter("testcase"))
    counts = Counter(outcome(case) for case in cases)
    skipped = f", {counts['skipped']} skipped" if counts["skipped"] else ""
    print(f"{counts['passed']} passed, {max(counts['failed'], int(status))} failed{skipped}")


main(*sys.argv[1:])
