"""The servers keep their data through a crash, which the platform's fault tests rely on."""

import asyncio
import ssl

import psycopg
import pytest
from aiokafka import AIOKafkaConsumer, AIOKafkaProducer
from aiokafka.errors import KafkaError

from tests.servers.kafka import kafka
from tests.servers.postgres import postgres


def test_postgres_keeps_its_rows_through_a_kill_and_a_stop():
    with postgres() as server:
        url = server.new_database()
        with psycopg.connect(url) as connection:
            connection.execute("CREATE TABLE kept AS SELECT 7")
        for end in (server.kill, server.stop):
            end()
            assert not server.is_ready()
            server.start()
            with psycopg.connect(url) as connection:
                assert connection.execute("SELECT * FROM kept").fetchall() == [(7,)]
    assert not server.is_ready()


@pytest.mark.slow
async def test_idempotent_producers_on_both_listeners_ride_out_a_killed_kafka():
    with kafka() as server:
        plain = {"bootstrap_servers": server.bootstrap}
        secure = {
            "bootstrap_servers": server.secure_bootstrap,
            "security_protocol": "SASL_SSL",
            "ssl_context": ssl.create_default_context(cafile=server.ca_file),
            "sasl_plain_username": server.username,
            "sasl_plain_password": server.password,
        }
        async with (
            AIOKafkaProducer(**plain, enable_idempotence=True) as first,
            AIOKafkaProducer(**secure, enable_idempotence=True) as second,
        ):

            async def send(value):
                producers = {b"plain": first, b"secure": second}
                return [await each.send("t", value, key) for key, each in producers.items()]

            await asyncio.gather(*await send(b"before"))
            server.kill()
            waiting = await send(b"during")
            await asyncio.to_thread(server.start)
            await asyncio.gather(*waiting, *await send(b"after"))

        seen = {b"plain": [], b"secure": []}
        async with AIOKafkaConsumer(
            "t", **secure, group_id="readers", auto_offset_reset="earliest"
        ) as consumer:
            for _ in range(6):
                message = await consumer.getone()
                seen[message.key].append(message.value)
        assert seen[b"plain"] == seen[b"secure"] == [b"before", b"during", b"after"]

        intruder = AIOKafkaProducer(**secure | {"sasl_plain_password": "wrong"})
        with pytest.raises(KafkaError):
            await intruder.start()
        await intruder.stop()
