"""What an hour of a film costs each pipeline: the figures behind `scaler plan --pipelines`."""

import argparse
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import av

from benchmarks.cost.measure import family_cpu_s
from tailslate import analyze
from tailslate.engine.registry import load_pipelines, models_used
from tailslate_models import LocalTriton, fetch
from tailslate_services.scaler.pipeline_costs import MEASURED, cost_of
from tests.films import film

parser = argparse.ArgumentParser("python -m benchmarks.load.pipelines", description=__doc__)
parser.add_argument("film", type=Path, help="1080p H.264; for `credits`, a whole film")
parser.add_argument("pipelines", nargs="+", help="each is measured alone, and then all together")
asked = parser.parse_args()

began_s = time.process_time()
with av.open(str(asked.film)) as container:
    hours = container.duration / av.time_base / 3600
    stream = container.streams.video[0]
    stream.thread_count = 1
    sample_s = next((f.time for f in container.decode(stream) if f.time >= 60), hours * 3600)
print(
    f"decoding every frame: {(time.process_time() - began_s) * 3600 / sample_s:.0f} CPU s an hour"
)

models = models_used(load_pipelines(asked.pipelines))
with LocalTriton(map(fetch, models), threads=1, follow=False) as triton:
    with TemporaryDirectory() as folder:  # Start-up is not counted.
        analyze(film(Path(folder, "clip.mp4"), 2), asked.pipelines, triton=triton.address)
    for names in dict.fromkeys([*((name,) for name in asked.pipelines), tuple(asked.pipelines)]):
        worker_s, triton_s = time.process_time(), family_cpu_s(triton.pid)
        analyze(asked.film, list(names), triton=triton.address)
        worker_s = (time.process_time() - worker_s) / hours
        triton_s = (family_cpu_s(triton.pid) - triton_s) / hours
        planned = f"; planned: {cost_of(names)}" if MEASURED.keys() >= set(names) else ""
        costs = f"worker {worker_s:.0f}, inference {triton_s:.0f} CPU s an hour"
        print(f"{','.join(names)}: {costs}{planned}", flush=True)
