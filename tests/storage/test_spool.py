import io
import random
import tempfile

import pytest

from checkweb.storage import spool


class SmallDisk(io.FileIO):
    """It takes a part of the write that fills it, as a real one does."""

    def write(self, data):
        return super().write(data[: max(0, 100_000 - self.tell())])


def no_disk(**_):
    raise OSError


@pytest.mark.parametrize("open_file", [tempfile.TemporaryFile, lambda **_: SmallDisk("spool", "w+"), no_disk])
def test_all_can_be_read_at_any_time_with_or_without_room(open_file, monkeypatch):
    monkeypatch.setattr(tempfile, "TemporaryFile", open_file)
    chance, kept, added = random.Random(1), spool.Spool(), []
    for _ in range(200):
        data = chance.randbytes(chance.choice([0, 10, 3000, 40_000]))
        added.append((kept.add(data), data))
        span, earlier = chance.choice(added)
        assert kept.read(span) == earlier
    assert all(kept.read(span) == data for span, data in added)
    kept.close()
