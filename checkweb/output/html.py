"""One self-contained HTML file. Its policy lets it run its own script and style, and request nothing."""

from base64 import b64encode
from hashlib import sha256
from html import escape
from typing import TextIO

from checkweb.output.viewer import data, script, style
from checkweb.output.wording import outcome, plain, title
from checkweb.report import Report

_START = 'showReport(document.querySelector("main"), JSON.parse(document.getElementById("data").textContent));'


def write(report: Report, out: TextIO) -> None:
    code, sheet = f"{script()}\n{_START}", style()
    policy = f"default-src 'none'; script-src {_hash(code)}; style-src {_hash(sheet)}; img-src data:; base-uri 'none'"
    out.write(f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>checkweb: {escape(plain(title(report)))}</title>
<link rel="icon" href="data:,">
<style>{sheet}</style>
<main><noscript>{escape(outcome(report))} Allow scripts to browse this report.</noscript></main>
<script type="application/json" id="data">""")
    out.writelines(data(report))
    out.write(f"</script>\n<script>{code}</script>\n</html>\n")


def _hash(source: str) -> str:
    return f"'sha256-{b64encode(sha256(source.encode()).digest()).decode()}'"
