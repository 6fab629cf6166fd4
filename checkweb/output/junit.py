"""JUnit XML: a failed test for each finding that fails the run, and a skipped one for each other."""

from html import escape
from typing import TextIO

from checkweb.output.wording import each_origin_once, explanation, open_sources, outcome, plain, where
from checkweb.report import Report, Source


def write(report: Report, out: TextIO) -> None:
    failures = sum(map(report.fails, report.findings))
    unfinished = report.interrupted or bool(report.gaps)
    totals = (
        f'name="checkweb" tests="{len(report.findings) + 1}" failures="{failures}" errors="{int(unfinished)}" '
        f'time="{report.summary.seconds}"'
    )
    out.write(f'<?xml version="1.0" encoding="UTF-8"?>\n<testsuites {totals}>\n')
    # Jenkins's schema allows this count on a suite only.
    out.write(f'  <testsuite {totals} skipped="{len(report.findings) - failures}">\n')
    out.write('    <testcase classname="checkweb" name="The site was covered">')
    if unfinished:
        out.write(f'<error message="{_xml(outcome(report))}">')
        out.writelines(_xml(" ".join([gap.message, *gap.urls[:10]])) + "\n" for gap in report.gaps)
        out.write("</error>")
    out.write("</testcase>\n")
    for finding in report.findings:
        element = "failure" if report.fails(finding) else "skipped"
        name = finding.subject if finding.verdict != "warning" else f"{finding.subject} ({finding.reason})"
        kind = f' type="{finding.reason}"' if element == "failure" else ""
        out.write(f'    <testcase classname="checkweb.{finding.verdict}" name="{_xml(name)}">')
        out.write(f'<{element}{kind} message="{_xml(explanation(finding))}">')
        out.write(_xml(explanation(finding)) + "\n")  # GitLab shows only the content
        out.writelines(_xml(_place(each)) + "\n" for each in each_origin_once(open_sources(finding)))
        out.write(f"</{element}></testcase>\n")
    out.write("  </testsuite>\n</testsuites>\n")


def _place(source: Source) -> str:
    link = source.origin or source
    return f'{where(source)}  "{source.text}"  {link.written or source.element}' + (
        f"  change to {link.fix}" if link.fix else ""
    )


def _xml(text: str) -> str:
    return escape(plain(text))
