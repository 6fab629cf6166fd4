"""The tracker's state table, with no I/O."""

from hypothesis import given
from hypothesis import strategies as st

from checkweb.crawl.tracker import Tracker, Wanted
from checkweb.model.redirects import Chain, Outcome, follow

GOOD, GONE = Outcome(200), Outcome(404, "not-found")


def steps(tracker):
    return [tracker.steps.popleft() for _ in range(len(tracker.steps))]


def test_a_held_url_is_wanted_once_when_it_is_released():
    tracker = Tracker()
    tracker.add(["a", "b"], 5)
    assert steps(tracker) == [Wanted("a", 5), Wanted("b", 5)]
    tracker.hold("a", "key")
    tracker.answer("b", Outcome(302, location="a"))
    assert (steps(tracker), tracker.open) == ([], {})
    tracker.release("key", {"a": 2})
    assert steps(tracker) == [Wanted("a", 2)]
    tracker.answer("a", GOOD)
    assert steps(tracker) == [Chain(["a"], GOOD), Chain(["b", "a"], GOOD)]


def test_a_reopened_url_ends_every_chain_through_it_again():
    tracker = Tracker()
    tracker.add(["a"], 1)
    tracker.answer("a", Outcome(302, location="b"))
    tracker.answer("b", GOOD)
    steps(tracker)
    tracker.reopen("b")
    tracker.answer("b", GONE)
    assert steps(tracker) == [Wanted("b", 1, again=True), Chain(["a", "b"], GONE)]


def test_a_failure_behind_a_head_reopens_that_hop():
    tracker = Tracker()
    tracker.add(["a"], 1)
    tracker.answer("a", Outcome(302, location="b", by_head=True))
    tracker.answer("b", GONE)
    assert steps(tracker)[-1] == Wanted("a", 1, again=True)


@given(st.lists(st.integers(-2, 7), min_size=8, max_size=8), st.lists(st.integers(0, 7)), st.randoms())
def test_in_any_order_of_answers_each_link_ends_where_its_redirects_do(targets, links, chance):
    site = {str(n): (GOOD, GONE)[to] if to < 0 else Outcome(302, location=str(to)) for n, to in enumerate(targets)}
    tracker, ended, asked = Tracker(), {}, []
    tracker.add(map(str, links), 0)
    while tracker.steps:
        for step in steps(tracker):
            if isinstance(step, Chain):
                ended[step.urls[0]] = step
            elif not step.again:
                asked.append(step.url)
        while tracker.open and not tracker.steps:
            url = chance.choice(sorted(tracker.open))
            tracker.answer(url, site[url])
    assert ended == {link: follow(link, site) for link in map(str, links)}
    assert len(asked) == len(set(asked)) and not tracker.open
