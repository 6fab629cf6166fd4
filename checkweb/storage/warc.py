"""The pages' content as a WARC file, for --warc."""

import gzip
import io
from http.client import responses
from typing import BinaryIO

from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import BufferWARCWriter

from checkweb.model.visit import Visit

# Naming what to keep means that no cookie or token can slip in. Bodies are stored unpacked.
_KEPT_HEADERS = frozenset({"content-type", "content-language", "date", "etag", "last-modified", "server"})


class Archive:
    """Response records only: a request record would hold the credentials."""

    def __init__(self, file: BinaryIO, compressed: bool) -> None:
        self._file, self._compressed = file, compressed

    def add(self, url: str, visit: Visit) -> None:
        if visit.raw is None or visit.status is None:
            return
        headers = [
            (name, value.encode("ascii", "replace").decode())
            for name, value in visit.raw.headers
            if name.lower() in _KEPT_HEADERS
        ]
        size = len(visit.raw.body)
        status_line = f"{visit.status} {responses.get(visit.status, '')}"
        head = StatusAndHeaders(status_line, [*headers, ("Content-Length", str(size))], protocol="HTTP/1.1")
        writer = BufferWARCWriter(gzip=False)  # its own compression is fixed at the slowest level
        writer.write_record(
            writer.create_warc_record(url, "response", io.BytesIO(visit.raw.body), size, http_headers=head)
        )
        self._file.write(gzip.compress(writer.get_contents(), 1) if self._compressed else writer.get_contents())
