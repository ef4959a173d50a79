import subprocess

from tailslate_services.up.pool import ProcessPool
from tests.servers import eventually


class Sleeper(subprocess.Popen):
    def __init__(self, number):
        super().__init__(["sleep", "300"])
        self.number = number

    stop = subprocess.Popen.terminate


def test_a_pool_grows_replaces_the_dead_and_sheds_its_newest():
    members = []

    def start(number):
        members.append(member := Sleeper(number))
        return member

    def alive():
        return sorted(member.number for member in members if member.returncode is None)

    pool = ProcessPool("sleeper", start)
    try:
        pool.resize(3)
        eventually(lambda: len(pool.members) == 3)
        members[0].kill()
        eventually(lambda: len(members) == 4 and len(pool.members) == 3)
        assert alive() == [0, 1, 2]
        pool.resize(1)
        assert pool.size == 1
        eventually(lambda: alive() == [0])
    finally:
        pool.close()
    assert alive() == []
