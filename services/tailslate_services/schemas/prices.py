"""What the pools' nodes cost."""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Prices:
    cpu_node_price: float
    """The hourly price of a node that runs workers."""
    gpu_node_price: float
    """The hourly price of a node that runs one replica."""
    workers_per_node: int = 1

    def cpu_nodes(self, workers: int) -> int:
        return math.ceil(workers / self.workers_per_node)

    def per_hour(self, workers: int, replicas: int) -> float:
        return self.cpu_nodes(workers) * self.cpu_node_price + replicas * self.gpu_node_price

    def per_video_hour(self, worker_s: float, replica_s: float) -> float:
        worker_price = self.cpu_node_price / self.workers_per_node
        return worker_s * worker_price + replica_s * self.gpu_node_price
