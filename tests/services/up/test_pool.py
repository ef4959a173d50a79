import subprocess

from tailslate_services.up.pool import ProcessPool
from tests.servers import eventually


class Sleeper(subprocess.Popen):
    def __init__(self):
        super().__init__(["sleep", "300"])

    stop = subprocess.Popen.terminate


def test_a_pool_grows_replaces_the_dead_and_sheds_its_newest():
    members = []

    def start():
        members.append(member := Sleeper())
        return member

    def alive():
        return [n for n, member in enumerate(members) if member.returncode is None]

    pool = ProcessPool("sleeper", start)
    try:
        for size in (1, 3):
            pool.resize(size)
            eventually(lambda size=size: len(pool.members) == size)
        members[0].kill()
        eventually(lambda: len(members) == 4 and len(pool.members) == 3)
        assert alive() == [1, 2, 3]
        pool.resize(1)
        assert pool.size == 1
        eventually(lambda: alive() == [3])  # It took the place of the first member.
    finally:
        pool.close()
    assert alive() == []
