"""A program that takes a PDF on stdin, and prints what is in it as JSON.

A small PDF can unpack to gigabytes, loop for ever or crash its parser. Only a process of its own bounds all that.
It imports nothing of checkweb, since it starts once for each PDF.
"""

import ctypes
import json
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any
from urllib.parse import quote

import pypdfium2 as pdfium
import pypdfium2.raw as raw

_MOST_MEMORY = 600_000_000  # bytes
_LONGEST_TEXT = 200


def contents_of(data: bytes) -> dict[str, Any]:
    try:
        pdf = pdfium.PdfDocument(data)
        links = [(link, number, text) for number in range(1, len(pdf) + 1) for link, text in _links_on(pdf, number)]
        return {"pages": len(pdf), "names": list(_destinations(pdf)), "links": links}
    except pdfium.PdfiumError as error:
        is_locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        return {"failure": "it is encrypted" if is_locked else "it is damaged"}


def _links_on(pdf: Any, number: int) -> Iterator[tuple[str, str]]:
    page, letters = pdf[number - 1], None
    position, link, area = ctypes.c_int(), raw.FPDF_LINK(), raw.FS_RECTF()
    while raw.FPDFLink_Enumerate(page, position, link):
        if target := _target_of(pdf, raw.FPDFLink_GetAction(link)):
            letters = letters or page.get_textpage()
            raw.FPDFLink_GetAnnotRect(link, area)
            (left, right), (bottom, top) = sorted([area.left, area.right]), sorted([area.bottom, area.top])
            text = letters.get_text_bounded(left, bottom, right, top)
            yield target, " ".join(text.split())[:_LONGEST_TEXT]
    page.close()


def _target_of(pdf: Any, action: Any) -> str:
    """Empty unless the action leaves the document."""
    kind = raw.FPDFAction_GetType(action)
    if kind == raw.PDFACTION_URI:
        return _string(partial(raw.FPDFAction_GetURIPath, pdf, action))
    if kind == raw.PDFACTION_REMOTEGOTO:
        return quote(_string(partial(raw.FPDFAction_GetFilePath, action)), "/:%\\#")
    return ""


def _string(fill: Callable[[Any, int], int]) -> str:
    """The standard asks for ASCII, but writers use what they like."""
    buffer = ctypes.create_string_buffer(fill(None, 0) or 1)
    fill(buffer, len(buffer))
    data = buffer.raw[:-1]
    with suppress(UnicodeError):
        return data.decode("utf-16" if data.startswith(b"\xfe\xff") else "utf-8-sig").strip("\0")
    return data.decode("latin-1")


def _destinations(pdf: Any) -> Iterator[str]:
    buffer = ctypes.create_string_buffer(4096)
    for index in range(raw.FPDF_CountNamedDests(pdf)):
        size = ctypes.c_long(len(buffer))
        if raw.FPDF_GetNamedDest(pdf, index, buffer, size) and size.value > 0:
            yield buffer.raw[: size.value].decode("utf-16-le", "replace").replace("\0", "")


def _limit(seconds: int) -> None:
    """The limit on time holds even if checkweb is killed meanwhile."""
    if sys.platform != "win32":
        import resource

        for kind, most in (resource.RLIMIT_CORE, 0), (resource.RLIMIT_CPU, seconds), (resource.RLIMIT_AS, _MOST_MEMORY):
            with suppress(ValueError, OSError):  # it is lower already, or the system has no such limit
                resource.setrlimit(kind, (most, most))


if __name__ == "__main__":
    _limit(int(sys.argv[1]))
    json.dump(contents_of(sys.stdin.buffer.read()), sys.stdout)
