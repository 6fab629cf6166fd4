"""The reader for PDFs. What it keeps as a source is the list of links, each with its page and its text."""

import json
import math
import subprocess
import sys
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from checkweb.documents.body import Body, Unreadable
from checkweb.documents.spans import Occurrence
from checkweb.model.document import Document, compress, join_anchors, join_urls
from checkweb.model.pdf import anchors_of
from checkweb.model.urls import resolve_all
from checkweb.runtime.process import child_environment

_LEAST_PATIENCE = 10  # seconds
_SHARE_OF_TIMEOUT = 0.75  # the rest lets us end the process before the parser leaves its thread behind


def read(body: Body) -> Document:
    contents = _extract(body.data, math.ceil(max(_LEAST_PATIENCE, _SHARE_OF_TIMEOUT * body.options.timeout)))
    if "failure" in contents:
        raise Unreadable("unreadable-pdf", contents["failure"])
    links = [] if body.only_anchors else contents["links"]
    found = resolve_all([written for written, _, _ in links], body.url)
    return Document(
        "pdf",
        body.url,
        "utf-8",
        links=tuple(found.urls),
        joined_fragments=join_urls(found.fragments),
        joined_anchors=join_anchors(anchors_of(contents["pages"], contents["names"])),
        malformed=tuple(found.malformed),
        compressed_source=compress(json.dumps(links).encode()),
    )


def locate(source: str, document: Document, targets: Collection[str]) -> Iterator[Occurrence]:
    return (Occurrence(written, None, text, pdf_page=page) for written, page, text in json.loads(source))


def _extract(data: bytes, seconds: int) -> Any:
    try:
        process = subprocess.run(
            [sys.executable, "-P", Path(__file__).with_name("extract.py"), str(seconds + 1)],
            input=data,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            timeout=seconds,
            env=child_environment(),
        )
    except subprocess.TimeoutExpired:
        return {"failure": f"it takes over {seconds} s to read"}
    return {"failure": "it is damaged, or takes too much memory"} if process.returncode else json.loads(process.stdout)
