"""python -m benchmarks [SUITE...]: checkweb beside the parse floor and its peers, all on loopback."""

import argparse
import compileall
import json
import re
import shutil
import sys
import tempfile
from pathlib import Path

from benchmarks import outside as far
from benchmarks.applications import compare_on_wordpress
from benchmarks.blog import blog
from benchmarks.comparing import comparing
from benchmarks.manuals import compare_with_sphinx, generated_manual
from benchmarks.measure import CHECKWEB, Figures, compare, measure
from benchmarks.repositories import compare_on
from benchmarks.sites import DOCS, folder_of, generated, markdown_tree, reorganised
from tests.real_servers import nginx
from tests.server import Server, anchors

PROJECT = Path(__file__).parent.parent
SCRATCH = tempfile.TemporaryDirectory()
OUTPUT, STATE, LOG = (Path(SCRATCH.name, name) for name in ("output", "state.db", "access.log"))
PEERS = {
    "muffet": lambda url: ["--include", f"^{re.escape(url)}", url],
    "linkinator": lambda url: [url, "--recurse", "--check-fragments", "--skip", f"^(?!{re.escape(url)})"],
}


def checkweb(*arguments):
    return [CHECKWEB, *map(str, arguments), "--no-external"]


def floor(name):
    def parse():
        memory = measure([sys.executable, "-m", "benchmarks.floor", folder_of(name)], OUTPUT).megabytes
        return Figures(*map(float, OUTPUT.read_text().split()), memory)

    return parse


def report_of(*arguments):
    figures = measure(checkweb(*arguments, "--format", "json"), OUTPUT)
    return figures, json.loads(OUTPUT.read_text())


def with_new_state(url):
    def crawl():
        STATE.unlink(missing_ok=True)
        return measure(checkweb(url, "--state", STATE))

    return crawl


def sites(runs, peers):
    for name in DOCS:
        with nginx(f"root {folder_of(name)};") as url:
            contenders = {"parse floor": floor(name), "checkweb": checkweb(url)}
            contenders["checkweb --format json"] = checkweb(url, "--format", "json")
            contenders["import aiohttp"] = [sys.executable, "-c", "import aiohttp"]
            contenders |= {peer: [peer, *PEERS[peer](url)] for peer in PEERS if peer in peers}
            compare(f"{name} docs", contenders, runs)


def cms(runs, peers):
    with blog(Path(SCRATCH.name, "blog")) as (url, authority):
        contenders = {"checkweb": checkweb(url, "--cacert", authority)}
        if "muffet" in peers:
            contenders["muffet"] = ["env", f"SSL_CERT_FILE={authority}", "muffet", *PEERS["muffet"](url)]
        compare("a blog, with https and gzip", contenders, runs)


def wordpress(runs, peers):
    compare_on_wordpress("muffet" in peers)


def outside(runs, peers):
    for hanging in 0, 6:
        with far.serving(far.World(hanging)) as world:
            timeout, retries = f"--timeout={far.TIMEOUT}", f"--max-retries={far.TRIES - 1}"
            pages = [f"{world.url}{number}" for number in range(far.PAGES)]  # lychee does not crawl
            commands = {
                "checkweb": [CHECKWEB, world.url, timeout, retries, "--format=csv"],
                "muffet": ["muffet", world.url, timeout, retries],
                "lychee": ["lychee", *pages, timeout, retries, "--no-progress"],
            }
            least = world.least_seconds
            print(f"\n{far.LINKS:,} outside links, {hanging} of {far.HOSTS} hosts hanging: {least:.1f} s at the least")
            for name in filter({"checkweb", *peers}.__contains__, commands):
                wall = measure(commands[name], OUTPUT).wall
                alarms, misses = world.wrong(set(re.findall(r"http://[\d.:]+/\w+", OUTPUT.read_text())))
                print(f"  {name:<10}{wall:6.1f} s{wall / least:6.2f}{alarms:5} false alarms{misses:5} missed")


def folder(runs, peers):
    contenders = {"checkweb": checkweb(folder_of("jdk"))}
    if "lychee" in peers:
        contenders["lychee"] = ["lychee", "--offline", "--include-fragments", "--no-progress", folder_of("jdk")]
    compare("jdk docs, as a folder", contenders, runs)


def repositories(runs, peers):
    for repository in given.repository:
        compare_on(repository, runs, "lychee" in peers)
    if not given.repository:
        print("\nName each real repository to measure with --repository PATH.")
    compare("small roots", {"sample": checkweb(PROJECT / "sample"), "README": checkweb(PROJECT / "README.md")}, runs)


def sphinx(runs, peers):
    for repository in generated_manual(Path(SCRATCH.name, "manual")), *given.repository:
        compare_with_sphinx(repository, runs)


def fix(runs, peers):
    tree = reorganised(markdown_tree(Path(SCRATCH.name, "history")))
    contenders = {"check": checkweb(tree), "fix": lambda: measure(checkweb("fix", tree), OUTPUT)}
    compare("2,000 Markdown files, 10,000 commits", contenders, runs)
    print(f"  the patch changes {OUTPUT.read_text().count(chr(10) + '+- '):,} links")


def inventory(runs, peers):
    with nginx(f"root {folder_of('jdk')};") as url:
        terms = "--term", "temple", "--term", "university", "--term", "computer"
        contenders = {"check": checkweb(url), "inventory": checkweb("inventory", url)}
        compare("jdk docs", contenders | {"inventory, three terms": checkweb("inventory", url, *terms)}, runs)


def proofreading(runs, peers):
    with nginx(f"root {folder_of('jdk')};") as url:
        compare(
            "jdk docs", {"check": checkweb(url), "--spelling --audit": checkweb(url, "--spelling", "--audit")}, runs
        )


def state(runs, peers):
    with nginx(f"root {folder_of('jdk')};") as url:
        contenders = {"no state": checkweb(url), "first run": with_new_state(url)}
        medians = compare("jdk docs", contenders | {"later run": checkweb(url, "--state", STATE)}, runs)
        print(
            f"  a later run takes {medians['later run'].wall / medians['first run'].wall:.2f} of the first one's time"
        )
    with nginx(f"root {folder_of('jdk')};", log=LOG) as url:
        with_new_state(url)()
        first = sum(map(int, LOG.read_text().split()[1::2]))
        measure(checkweb(url, "--state", STATE))
        later = sum(map(int, LOG.read_text().split()[1::2])) - first
        print(f"  and {later / first:.2%} of its {first / 1e6:.0f} MB")


def pacing(runs, peers):
    root = f"root {folder_of('postgresql')};"
    print("\npostgresql docs behind limit_req at 100 a second")
    with nginx(root) as url:
        expected = json.dumps(report_of(url)[1]["findings"]).replace(url, "")
    for rule in "", "burst=20 nodelay":
        LOG.write_text("")
        zone = "limit_req_zone $binary_remote_addr zone=all:1m rate=100r/s;"
        with nginx(f"{root} limit_req zone=all {rule};", zone, LOG) as url:
            figures, report = report_of(url)
        statuses = LOG.read_text().split()[::2]
        refused, same = statuses.count("503"), json.dumps(report["findings"]).replace(url, "") == expected
        print(
            f"  {rule or 'no burst':<18}{figures.wall / ((len(statuses) - refused) / 100):.2f} of the least time, "
            f"{refused / len(statuses):.1%} refused, {'the same' if same else 'OTHER'} findings"
        )
    server = Server()
    server["/"], server.delay = anchors(*server.pages(5000)), 0.05
    figures, report = report_of(server.url)
    seconds = server.log[-1].at + server.delay - server.log[2].at  # after the root and robots.txt
    least = 5000 * server.delay / 64
    print(f"\n5,000 pages at 50 ms of latency\n  {least / seconds:.0%} of what 64 requests at once allow", end="")
    print(f", or {least / figures.wall:.0%} with the start of the program and the root")


def scale(runs, peers):
    with generated(5) as url:
        contenders = {"jdk parse floor": floor("jdk"), "100,000 pages": checkweb(url)}
        compare("generated site", contenders | {"100,000 pages, --state": with_new_state(url)}, runs)


def million(runs, peers):
    with generated(5) as small, generated(6) as large:
        contenders = {"100,000 pages": checkweb(small), "1,000,000 pages": checkweb(large)}
        contenders["1,000,000 pages, --state"] = with_new_state(large)
        compare("generated site", contenders, runs=1)
    with generated(5, "/gone.html") as small, generated(6, "/gone.html") as large:
        contenders = {"100,000 pages": checkweb(small, "--format", "json")}
        contenders["1,000,000 pages"] = lambda: measure(checkweb(large, "--format", "json"), OUTPUT)
        compare("each page with a broken link, as JSON", contenders, runs=1)
    report = json.loads(OUTPUT.read_text())
    print(f"  it names {len(report['findings'][0]['sources']):,} sources on {report['summary']['pages']:,} pages")


def render(runs, peers):
    with nginx(f"root {folder_of('python')};") as url:
        figures, report = report_of(url, "--render")
    print(f"\npython docs with --render\n  {report['summary']['pages'] / figures.wall:.1f} pages a second")


def cluster(runs, peers):
    with generated(4) as url:
        measure([sys.executable, "-m", "benchmarks.remote_visits", url], OUTPUT)
    print(f"\n10,000 generated pages with --cluster local\n  {OUTPUT.read_text().strip()}")


QUICK = [
    sites,
    cms,
    wordpress,
    outside,
    folder,
    repositories,
    sphinx,
    fix,
    inventory,
    proofreading,
    state,
    pacing,
    scale,
    comparing,
]
SUITES = {suite.__name__: suite for suite in [*QUICK, million, render, cluster]}

parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
parser.add_argument("suites", nargs="*", help=f"of {', '.join(SUITES)} (all but the last three)")
parser.add_argument("--runs", type=int, default=5, help="for each median (5)")
parser.add_argument("--no-peers", action="store_true", help="leave out the other checkers on PATH")
parser.add_argument("--repository", action="append", default=[], metavar="PATH", help="a clone to measure; may repeat")
given = parser.parse_args()
if unknown := set(given.suites) - SUITES.keys():
    parser.error(f"there is no suite {unknown.pop()}")
compileall.compile_dir(PROJECT / "checkweb", quiet=1)  # as pip does for users, but not for an editable install
for suite in [SUITES[name] for name in given.suites] or QUICK:
    suite(given.runs, set() if given.no_peers else set(filter(shutil.which, [*PEERS, "lychee"])))
