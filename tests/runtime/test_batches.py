import asyncio

import pytest

from checkweb.runtime import batches


def work(name, log):
    log.append(f"{name}1")
    yield
    log.append(f"{name}2")
    if name == "b":
        raise ValueError(name)
    return name


@pytest.mark.parametrize(("busy_above", "order"), [(-1, "a1 b1 c1 a2 b2 c2"), (float("inf"), "a1 a2 b1 b2 c1 c2")])
def test_only_a_busy_process_works_stage_by_stage(monkeypatch, busy_above, order):
    monkeypatch.setattr(batches, "_BUSY", busy_above)
    monkeypatch.setattr(batches, "_LOOK_EVERY", 0)
    log, queue = [], batches.Batches()

    async def run_all():
        return await asyncio.gather(*(queue.run(work(name, log)) for name in "abc"), return_exceptions=True)

    assert list(map(repr, asyncio.run(run_all()))) == ["'a'", "ValueError('b')", "'c'"]
    assert log == order.split()


def test_work_beyond_one_batch_is_done_and_cancelled_work_is_not(monkeypatch):
    monkeypatch.setattr(batches, "_BUSY", -1)
    monkeypatch.setattr(batches, "_LOOK_EVERY", 0)
    log, queue = [], batches.Batches()

    async def run_all():
        unwanted, *wanted = (asyncio.create_task(queue.run(work(name, log))) for name in ["x", *range(100)])
        await asyncio.sleep(0)
        unwanted.cancel()
        return await asyncio.gather(*wanted)

    assert asyncio.run(run_all()) == list(range(100))
    assert "x1" not in log
