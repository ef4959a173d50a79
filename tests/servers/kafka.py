"""Apache Kafka: one node in KRaft mode, with a plain listener and a SASL_SSL one."""

import secrets
import shutil
import subprocess

import trustme
from cryptography.hazmat.primitives.serialization import (
    Encoding,
    NoEncryption,
    PrivateFormat,
    load_pem_private_key,
)

from tests.servers import free_port, unavailable
from tests.servers.programs import Server, installed, running

VERSION = "4.1.0"

_POM = f"""\
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>tailslate</groupId><artifactId>test-kafka</artifactId><version>1</version>
  <dependencies>
    <dependency>
      <groupId>org.apache.kafka</groupId><artifactId>kafka_2.13</artifactId>
      <version>{VERSION}</version>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId><artifactId>slf4j-simple</artifactId><version>1.7.36</version>
    </dependency>
  </dependencies>
</project>
"""

_PROPERTIES = """\
process.roles=broker,controller
node.id=1
log.dirs={folder}/data
listeners=PLAINTEXT://{plain},SASL_SSL://{secure},CONTROLLER://{controller}
advertised.listeners=PLAINTEXT://{plain},SASL_SSL://{secure}
listener.security.protocol.map=PLAINTEXT:PLAINTEXT,SASL_SSL:SASL_SSL,CONTROLLER:PLAINTEXT
controller.listener.names=CONTROLLER
controller.quorum.voters=1@{controller}

ssl.keystore.type=PEM
ssl.keystore.location={folder}/broker.pem
sasl.enabled.mechanisms=PLAIN
listener.name.sasl_ssl.plain.sasl.jaas.config=\
org.apache.kafka.common.security.plain.PlainLoginModule required user_{username}="{password}";

num.partitions=3
offsets.topic.num.partitions=1
offsets.topic.replication.factor=1
transaction.state.log.num.partitions=1
transaction.state.log.replication.factor=1
transaction.state.log.min.isr=1
group.initial.rebalance.delay.ms=0
log.cleaner.dedupe.buffer.size=2097152
log.index.size.max.bytes=65536
num.network.threads=1
num.io.threads=2
"""

# A broker that lives for a minute never earns back the optimising compiler.
_JAVA = ["java", "-Xmx384m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData"]


def kafka():
    return running(Kafka)


class Kafka(Server):
    """Topics are made on first use, with three partitions."""

    username = "tailslate"

    def __init__(self, folder):
        if not shutil.which("java"):
            unavailable("Kafka needs Java 17 or later: apt-get install default-jre-headless")
        jars = installed(f"kafka-{VERSION}", _copy_jars)
        java = [*_JAVA, "-cp", f"{jars}/*"]

        self.bootstrap, self.secure_bootstrap, controller = (
            f"127.0.0.1:{free_port()}" for _ in range(3)
        )
        self.password = secrets.token_hex(16)
        self.ca_file = folder / "ca.pem"
        _write_certificates(self.ca_file, folder / "broker.pem")
        properties = folder / "server.properties"
        properties.write_text(
            _PROPERTIES.format(
                folder=folder,
                plain=self.bootstrap,
                secure=self.secure_bootstrap,
                controller=controller,
                username=self.username,
                password=self.password,
            )
        )
        tool = [*java, "kafka.tools.StorageTool", "format", "-t", "tailslate-test-clusterA"]
        run = subprocess.run([*tool, "-c", properties], capture_output=True, text=True)
        assert run.returncode == 0, run.stdout + run.stderr
        self._starts = 0
        super().__init__(folder, [*java, "kafka.Kafka", properties])

    def is_ready(self):
        # Its ports open well before it can serve.
        starts = self.log.read_bytes().count(b"Kafka Server started")
        ready, self._starts = starts > self._starts, starts
        return ready


def _copy_jars(folder):
    if not shutil.which("mvn"):
        unavailable("Maven fetches Kafka, and is missing: apt-get install maven")
    folder.mkdir()
    (folder / "pom.xml").write_text(_POM)
    goal = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies"
    return ["mvn", "-B", "-q", "-f", folder / "pom.xml", goal, f"-DoutputDirectory={folder}"]


def _write_certificates(ca_file, keystore):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(ca_file)
    certificate = authority.issue_cert("127.0.0.1", "localhost")
    # Kafka reads only PKCS #8 keys, which trustme does not write.
    key = load_pem_private_key(certificate.private_key_pem.bytes(), None)
    pkcs8 = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
    keystore.write_bytes(pkcs8 + certificate.cert_chain_pems[0].bytes())
