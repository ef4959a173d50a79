"""Print the markers of each job as it succeeds, from Kafka.

python examples/consumer.py localhost:9092 [TOPIC]
"""

import asyncio
import json
import sys

from aiokafka import AIOKafkaConsumer


async def main(servers: str, topic: str = "tailslate.events") -> None:
    seen: dict[str, int] = {}  # A real consumer stores this together with its own effects.
    async with AIOKafkaConsumer(
        topic,
        bootstrap_servers=servers,
        group_id="tailslate-example",
        auto_offset_reset="earliest",
        enable_auto_commit=False,
    ) as consumer:
        async for message in consumer:
            event = json.loads(message.value)
            # An event may come twice, but never before one that it follows.
            if event["sequence"] > seen.get(event["subject"], 0):
                handle(event["type"], event["data"])
                seen[event["subject"]] = event["sequence"]
            await consumer.commit()


def handle(kind: str, job: dict) -> None:
    if kind == "tailslate.job.failed":
        print(f"{job['name']}: failed: {job['error']['message']}", flush=True)
    elif kind == "tailslate.job.succeeded" and job["result"] is None:
        print(f"{job['name']}: a large result, at {job['result_url']}", flush=True)
    elif kind == "tailslate.job.succeeded":
        for marker in job["result"]["markers"]:
            print(f"{job['name']}: {marker['type']} at {marker['start_timecode']}", flush=True)


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
