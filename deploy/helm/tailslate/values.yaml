# docs/deploying.md explains these, and values.schema.json checks them.

# Where you pushed the images, such as registry.example.com/video. Required.
registry: ""
# Default: the chart's appVersion.
tag: ""
imagePullSecrets: []

# Any setting, by its key in tailslate.toml. All the services get these, and each of them has
# `settings` of its own. A change restarts the services that get it.
settings:
  # s3://BUCKET/PREFIX. Required.
  storage: ""

# Where each secret setting is. The chart makes no Secret.
secrets:
  database_url: {name: tailslate, key: database_url}
  api_keys: {name: tailslate, key: api_keys}
  s3_access_key: {name: tailslate, key: s3_access_key, optional: true}
  s3_secret_key: {name: tailslate, key: s3_secret_key, optional: true}
  kafka_password: {name: tailslate, key: kafka_password, optional: true}

# For the account of the API, the workers and Triton, which has no rights in the cluster. An
# annotation can bind it to a cloud role for S3.
serviceAccount:
  annotations: {}
  # The same for the scaler's account. It only reads the bucket in `published_models`.
  scalerAnnotations: {}

# Each service also takes image, settings, env, volumes, volumeMounts, podAnnotations,
# nodeSelector, tolerations, affinity, priorityClassName and runtimeClassName.
api:
  replicas: 2
  serviceType: ClusterIP
  resources:
    requests: {cpu: 250m, memory: 512Mi}
    # A search of pictures loads the text encoder and, without pgvector, every embedding.
    limits: {memory: 3Gi}

scaler:
  # One leads, and the other stands by.
  replicas: 2
  resources:
    requests: {cpu: 100m, memory: 256Mi}
    limits: {memory: 512Mi}

# The scaler sets the number of workers and of Triton replicas.
workers:
  # Whether a worker takes a GPU to decode on. It then runs the image tailslate-dali.
  gpu: false
  # `dedicated` keeps to the nodes with the label and the taint tailslate/pool=workers.
  nodes: shared
  # How long a stopping worker may finish its task before it hands the task back.
  drainSeconds: 90
  resources:
    # Below a whole core, so that two workers fit on a node of two, beside its own daemons.
    requests: {cpu: 750m, memory: 1536Mi}
    limits: {memory: 1536Mi}

triton:
  # Whether a replica takes a GPU. Without one, it runs the image tailslate-triton-cpu.
  gpu: true
  nodes: shared
  # Set it to `nvidia` where NVIDIA's runtime is not the nodes' default, as in k3s.
  runtimeClassName: ""
  # The time for a replica to prepare its models. It gives up TensorRT builds that would outlast it.
  startupSeconds: 3600
  # Start each new replica before an old one stops. A rollout then needs one GPU to spare.
  surge: true
  # Triton asks for no key, so let only this release's pods send it requests.
  networkPolicy: true
  resources:
    requests: {cpu: "2", memory: 8Gi}
    limits: {memory: 8Gi}

monitoring:
  # A PodMonitor and a PrometheusRule, for the Prometheus Operator.
  prometheus: false
  # A ConfigMap that Grafana's sidecar loads.
  grafana: false
  # The labels by which your Prometheus selects them.
  labels: {}
