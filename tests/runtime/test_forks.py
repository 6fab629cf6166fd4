"""Work that is shared among forks."""

import json
import subprocess
import sys

import pytest

SCRIPT = """
import json, os
from checkweb.runtime.forks import SharedWork
from checkweb.runtime.process import tune_process
tune_process()
parent = os.getpid()
def work(number):
    if number == {fatal} and os.getpid() != parent:
        os._exit(1)
    return number * 2, os.getpid() == parent
shared = SharedWork(work, range(6), 2, list, tuple)
os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOWAIT)  # so that the fork takes all that it can
print(json.dumps(sorted(shared.results().items())))
"""


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
@pytest.mark.parametrize(("fatal", "in_the_parent"), [(None, False), (4, True)])
def test_each_item_is_done_even_if_its_fork_dies(fatal, in_the_parent):
    results = json.loads(subprocess.check_output([sys.executable, "-c", SCRIPT.format(fatal=fatal)]))
    assert results == [[number, [number * 2, in_the_parent]] for number in range(6)]
