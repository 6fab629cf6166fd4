"""One self-contained HTML file. Its policy lets it run its own script and style, and request nothing."""

from base64 import b64encode
from hashlib import sha256
from html import escape
from typing import TextIO

from checkweb.output import viewer
from checkweb.output.wording import outcome, plain
from checkweb.report import Report

_START = 'showReport(document.querySelector("main"), JSON.parse(document.getElementById("data").textContent));'


def write(report: Report, out: TextIO) -> None:
    script, style = f"{viewer.script()}\n{_START}", viewer.style()
    policy = f"default-src 'none'; script-src {_hash(script)}; style-src {_hash(style)}; img-src data:; base-uri 'none'"
    out.write(f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>checkweb: {escape(plain(report.sites[0].directory or report.roots[0]))}</title>
<link rel="icon" href="data:,">
<style>{style}</style>
<main><noscript>{escape(outcome(report))} Allow scripts to browse this report.</noscript></main>
<script type="application/json" id="data">""")
    out.writelines(viewer.data(report))
    out.write(f"</script>\n<script>{script}</script>\n</html>\n")


def _hash(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"
