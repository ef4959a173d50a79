"""Prometheus gauges for collectors, which read their values at each scrape."""

from collections.abc import Iterable

from prometheus_client.core import GaugeMetricFamily, Metric


def gauge(name: str, meaning: str, value: float) -> Metric:
    return GaugeMetricFamily(f"tailslate_{name}", meaning, float(value))


def gauge_by(label: str, name: str, meaning: str, values: Iterable[tuple[str, float]]) -> Metric:
    family = GaugeMetricFamily(f"tailslate_{name}", meaning, labels=[label])
    for key, value in values:
        family.add_metric([key], float(value))
    return family
