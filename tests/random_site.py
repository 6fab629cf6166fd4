"""A site made by chance, whose faults are known."""

from tests.server import anchors, in_turn, raw, redirect, reply


def random_site(site, other, chance):
    """Serve a site with known faults, and return each fault's verdict and the pages that link it."""
    pages = ["/", *(f"/d{n % 7}/p{n}" for n in range(1, 120))]
    truth = {}

    def some_link():
        page, number = chance.choice(pages), chance.randrange(12)
        site[f"/to{page}"], other[f"/to{page}"] = redirect(page), redirect(site.url + page)
        site[f"/dead{number}"], site[f"/loop{number}"] = (
            redirect(f"{other.url}/lost{number}"),
            redirect(f"/loop{number}"),
        )
        return chance.choice([
            (page, None), (f"{page}#here", None), (f"/to{page}#here", None), (f"{other.url}/to{page}", None),
            (f"{page}#absent", "broken missing-fragment"), (f"/to{page}#absent", "broken missing-fragment"),
            (f"/lost{number}", "broken not-found"), (f"/dead{number}", "broken not-found"),
            (f"/loop{number}", "broken redirect-loop"), (f"{other.url}/wall", "unverified forbidden"),
        ])  # fmt: skip

    other["/wall"] = reply(403)
    for index, page in enumerate(pages):
        chosen = [some_link() for _ in range(4)]
        for link, fault in chosen:
            if fault:
                truth.setdefault(link, (fault, set()))[1].add(site.url + page)
        body = "<p id=here>" + anchors(*pages[2 * index + 1 : 2 * index + 3], *(link for link, _ in chosen))
        site[page] = (
            in_turn(chance.choice([reply(502), reply(429), raw(b"")]), body) if chance.random() < 0.05 else body
        )
    return truth
