from dataclasses import dataclass

from tailslate_connector.choice import choose


@dataclass(frozen=True)
class Replica:
    outstanding: int = 0
    last_used: int = 0
    model: str = "m"

    def serves(self, model):
        return model == self.model


def test_the_fewest_outstanding_wins():
    idle = Replica(outstanding=1, last_used=9)
    assert choose([Replica(outstanding=2), idle, Replica(outstanding=3)], "m") is idle


def test_a_tie_goes_to_the_longest_wait():
    waiting = Replica(last_used=1)
    assert choose([Replica(last_used=2), waiting, Replica(last_used=3)], "m") is waiting


def test_a_replica_without_the_model_is_never_chosen():
    busy, other = Replica(outstanding=9), Replica(model="other")
    assert choose([other, busy], "m") is busy
    assert choose([other], "m") is None


def test_a_replica_that_failed_the_request_is_the_last_resort():
    broken, busy = Replica(), Replica(outstanding=9)
    assert choose([broken, busy], "m", failed={broken}) is busy
    assert choose([broken], "m", failed={broken}) is broken
