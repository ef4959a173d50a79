# The platform on one Docker host. Choose Triton with `--profile cpu` or `--profile gpu`.
# See docs/deploying.md.
name: tailslate

x-database: &database
  TAILSLATE_DATABASE_URL: postgresql://tailslate:${POSTGRES_PASSWORD:?set it to letters and digits}@postgres/tailslate

x-settings: &settings
  <<: *database
  TAILSLATE_STORAGE: /data
  TAILSLATE_TRITON: triton:8001
  # The root is read-only. The text encoder, for searches and for `labels` with phrases, is kept here.
  TAILSLATE_CACHE_DIR: /cache

x-container: &container
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: [no-new-privileges:true]

x-service: &service
  <<: *container
  build: {context: .., dockerfile: docker/Dockerfile, target: services}
  read_only: true
  tmpfs: [/tmp]
  volumes: [storage:/data, cache:/cache]
  depends_on:
    migrate: {condition: service_completed_successfully}

x-replica: &replica
  <<: *container
  command: [models, serve, --triton-host=0.0.0.0, --published-models=/data]
  volumes: [models:/data]
  shm_size: 1g
  stop_grace_period: 45s
  networks:
    default: {aliases: [triton]}

services:
  migrate:
    <<: *service
    command: [migrate]
    environment: *database
    restart: "no"
    depends_on:
      postgres: {condition: service_healthy}

  api:
    <<: *service
    command: [api, --no-migrate, --host=0.0.0.0, --kafka=kafka:9092, --published-models=/models]
    volumes: [storage:/data, cache:/cache, "models:/models:ro"]
    environment:
      <<: *settings
      TAILSLATE_API_KEYS: ${TAILSLATE_API_KEYS:?set it to admin:KEY, with a key of 16 characters or more}
    ports: ["127.0.0.1:8080:8080"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8080/readyz')"]
      start_period: 60s

  worker:
    <<: *service
    command: [worker, --no-migrate, --drain-s=20]
    environment: *settings
    stop_grace_period: 35s
    deploy: {replicas: 2}

  triton-cpu:
    <<: *replica
    profiles: [cpu]
    build: {context: .., dockerfile: docker/Dockerfile, target: triton-cpu}

  triton-gpu:
    <<: *replica
    profiles: [gpu]
    build: {context: .., dockerfile: docker/triton.Dockerfile}
    environment: {TAILSLATE_EXPECT_GPU: "true"}
    deploy:
      resources:
        reservations:
          devices: [{driver: nvidia, count: 1, capabilities: [gpu]}]

  postgres:
    image: docker.io/library/postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: tailslate
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      # Over TCP, since the server that first fills the folder listens only on a socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=tailslate]
      interval: 2s
      retries: 60

  kafka:
    image: docker.io/apache/kafka:4.1.0
    restart: unless-stopped
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: PLAINTEXT://:9092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@kafka:9093
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_LOG_DIRS: /var/lib/kafka/data
    volumes: [kafka:/var/lib/kafka/data]

volumes:
  cache:
  kafka:
  models:
  postgres:
  storage:
