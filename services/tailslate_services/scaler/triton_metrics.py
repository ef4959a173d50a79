"""Reads how busy Triton's replicas are from their Prometheus metrics."""

import asyncio
import logging
import time
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

import httpx
from prometheus_client.parser import text_string_to_metric_families

from tailslate_services.scaler.snapshot import TritonLoad

# Well inside the interval between decisions, so that a frozen replica cannot delay the next one.
TIMEOUT_S = 5.0

_COMPUTE = [f"compute_{part}_duration_us" for part in ("input", "infer", "output")]
_COUNTERS = ["request_success", "exec_count", "queue_duration_us", *_COMPUTE]

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Scrape:
    """One replica's metrics at one moment."""

    at_s: float
    models: Mapping[tuple[str, str], Mapping[str, float]]
    """The `nv_inference_*` metrics of each model and version, without that prefix."""


def parse(text: str, at_s: float) -> Scrape:
    models: dict[tuple[str, str], dict[str, float]] = defaultdict(lambda: defaultdict(float))
    families = list(text_string_to_metric_families(text))
    if not any(family.name.startswith("nv_") for family in families):
        raise ValueError("these are not Triton's metrics")
    for sample in (sample for family in families for sample in family.samples):
        if sample.name.startswith("nv_inference_"):
            # The parser gives counters the suffix that Triton leaves off.
            name = sample.name.removeprefix("nv_inference_").removesuffix("_total")
            model = sample.labels.get("model", ""), sample.labels.get("version", "")
            models[model][name] += sample.value  # There is a sample for each GPU.
    return Scrape(at_s, models)


def load_between(before: Scrape, after: Scrape, instances: int = 1) -> TritonLoad:
    """One replica's load between two scrapes."""
    busy_us = queued_us = stalled = 0.0
    for model, now in after.models.items():
        then = before.models.get(model, {})
        # Counters start again from zero when the replica restarts or the model is reloaded.
        if any(now.get(name, 0) < then.get(name, 0) for name in _COUNTERS):
            then = {}
        rise = {name: now.get(name, 0) - then.get(name, 0) for name in _COUNTERS}
        if requests := rise["request_success"]:
            # Each request of a dynamic batch is charged the whole batch's time.
            busy_us += sum(rise[name] for name in _COMPUTE) * min(1, rise["exec_count"] / requests)
            # Total queue time gives the mean queue length (Little's law); the gauge is one instant.
            queued_us += rise["queue_duration_us"]
        else:
            stalled += now.get("pending_request_count", 0)
    elapsed_us = (after.at_s - before.at_s) * 1e6
    return TritonLoad(min(1, busy_us / instances / elapsed_us), queued_us / elapsed_us + stalled)


class TritonMetrics:
    """`instances` is how many executions a replica runs side by side: its instance count."""

    def __init__(self, instances: int = 1) -> None:
        self._instances = instances
        self._last: dict[str, Scrape] = {}

    async def read(self, urls: Sequence[str]) -> TritonLoad | None:
        """The mean load since the last call, over the replicas that answered both times."""
        limits = httpx.Limits(max_connections=None)
        async with httpx.AsyncClient(trust_env=False, timeout=None, limits=limits) as client:
            scrapes = await asyncio.gather(*(_read(client, url) for url in urls))
        before = self._last
        self._last = {url: now for url, now in zip(urls, scrapes, strict=True) if now}
        loads = [
            load_between(before[url], now, self._instances)
            for url, now in self._last.items()
            if url in before
        ]
        if not loads:
            return None
        return TritonLoad(fmean(x.utilization for x in loads), fmean(x.pending for x in loads))


async def _read(client: httpx.AsyncClient, url: str) -> Scrape | None:
    try:
        async with asyncio.timeout(TIMEOUT_S):
            response = await client.get(url)
        return parse(response.raise_for_status().text, time.monotonic())
    except (httpx.HTTPError, httpx.InvalidURL, TimeoutError, ValueError) as error:
        _log.warning("cannot read Triton's metrics at %s: %r", url, error)
        return None
