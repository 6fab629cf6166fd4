import random

from checkweb.crawl.lines import Line
from checkweb.crawl.pacing import Pace
from checkweb.crawl.retry import Retry, next_try
from checkweb.model.visit import Visit


def test_hosts_come_out_by_their_last_rank_and_equals_in_turn():
    chance, line, expected = random.Random(1), Line(), {}
    for _ in range(2000):
        if expected and chance.random() < 0.3:
            first = max(expected, key=expected.get)
            assert line.take() == first
            del expected[first]
        else:
            host, rank = chance.randrange(20), chance.randrange(4)
            line.join(host, rank)
            expected.pop(host, None)
            expected[host] = rank
        assert len(line) == len(expected)


def test_an_untried_host_ranks_above_a_slow_one_and_that_above_a_busy_one():
    def pace(latency):
        pace = Pace(4, None)
        pace.start(0)
        pace.finish(Visit(200, seconds=latency), None, 0, latency)
        return pace

    assert Pace(4, None).seconds_for(1) > pace(2).seconds_for(10) > pace(0.1).seconds_for(50) > pace(0.1).seconds_for(5)


def test_a_head_that_times_out_is_confirmed_by_a_get_and_counts_as_a_try():
    timeout = Visit(fault="timeout")
    assert next_try(timeout, "timeout", "HEAD", 0, 0, False) == Retry("GET", 0, counts=True)
    assert next_try(timeout, "timeout", "GET", 1, 2, False) == Retry("GET", 0, counts=True)
    assert next_try(timeout, "timeout", "GET", 2, 2, False) is None
