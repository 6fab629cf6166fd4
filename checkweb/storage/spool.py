"""Bytes that are written once and seldom read, such as the sources of pages."""

import io
import os
from array import array

_BUFFER = 24_000  # bytes; larger writes took Linux twice as long for each byte

Span = tuple[int, int]  # where they start, and how many they are


class Spool:
    """A temporary file, which is gone however the process ends."""

    def __init__(self) -> None:
        self._file: io.FileIO | None = None
        self._unwritten = bytearray()
        self._written = 0
        self._is_full = False

    def add(self, data: bytes) -> Span:
        span = self._written + len(self._unwritten), len(data)
        self._unwritten += data
        if len(self._unwritten) > _BUFFER and not self._is_full:
            self._write()
        return span

    def read(self, span: Span) -> bytes:
        start, size = span
        if self._file is None or start >= self._written:
            return bytes(self._unwritten[start - self._written : start - self._written + size])
        if hasattr(os, "pread"):  # forks share the file's position
            return os.pread(self._file.fileno(), size, start)
        self._file.seek(start)
        data = self._file.read(size)
        self._file.seek(self._written)
        return data

    def close(self) -> None:
        if self._file:
            self._file.close()

    def _write(self) -> None:
        """Write what has gathered. Without room on disk, it stays in memory from then on."""
        from tempfile import TemporaryFile

        try:
            self._file = self._file or TemporaryFile(buffering=0)  # noqa: SIM115
            self._is_full = self._file.write(self._unwritten) != len(self._unwritten)
        except OSError:
            self._is_full = True
        if not self._is_full:
            self._written += len(self._unwritten)
            self._unwritten.clear()


class NumberedSpool(Spool):
    """One whose pieces are known by small numbers. That takes 16 bytes of memory for each."""

    def __init__(self) -> None:
        super().__init__()
        self._starts, self._sizes = array("q"), array("q")

    def put(self, number: int, data: bytes) -> None:
        while number >= len(self._starts):
            self._starts.append(0)
            self._sizes.append(0)
        self._starts[number], self._sizes[number] = self.add(data)

    def get(self, number: int) -> bytes:
        """Empty if nothing was put there."""
        return self.read((self._starts[number], self._sizes[number])) if number < len(self._starts) else b""
