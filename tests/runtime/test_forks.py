"""Work that is shared among forks."""

import json
import subprocess
import sys

import pytest

SCRIPT = """
import json, os
from checkweb.runtime.forks import map_in_forks
from checkweb.runtime.process import tune_process
tune_process()
parent = os.getpid()
def work(number):
    if number == {fatal} and os.getpid() != parent:
        os._exit(1)
    return number * 2, os.getpid() == parent
print(json.dumps(sorted(map_in_forks(work, range(6), 3, list, tuple))))
"""


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
@pytest.mark.parametrize(("fatal", "in_the_parent"), [(None, [0, 3]), (4, [0, 1, 3, 4])])
def test_each_item_is_done_once_even_if_its_fork_dies(fatal, in_the_parent):
    results = json.loads(subprocess.check_output([sys.executable, "-c", SCRIPT.format(fatal=fatal)]))
    assert results == [[number, [number * 2, number in in_the_parent]] for number in range(6)]
