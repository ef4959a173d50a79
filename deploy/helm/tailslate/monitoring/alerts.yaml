# Every API process reports the whole platform, so its gauges are taken by their maximum.
groups:
  - name: tailslate
    rules:
      - alert: TailslateApiDown
        expr: absent(tailslate_database_up)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No API process answers, so no job is accepted and no dead worker's task is recovered.

      - alert: TailslateDatabaseDown
        expr: max by (namespace) (tailslate_database_up) == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: The API cannot reach the database.

      - alert: TailslateApiErrors
        expr: |
          sum by (namespace) (rate(tailslate_http_request_seconds_count{status=~"5.."}[5m]))
            / sum by (namespace) (rate(tailslate_http_request_seconds_count{operation!~"check_.*|get_metrics"}[5m]))
            > 0.05
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: More than 5% of the API's requests fail.

      # Longer than a new GPU node takes to start, and shorter than the hour after which jobs fail.
      - alert: TailslateJobsWaitForTriton
        expr: max by (namespace) (tailslate_waiting_jobs) > 0
        for: 20m
        labels: {severity: critical}
        annotations:
          summary: Jobs wait for Triton, which is away or lacks their model.

      - alert: TailslateModelFellBackToCpu
        expr: max by (namespace, model) (tailslate_served_models{device="cpu", fallback="true"}) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: A GPU replica runs {{ $labels.model }} on its CPU. GET /v1/models says why.

      - alert: TailslateNvdecIsMissing
        expr: max by (namespace) (tailslate_nvdec_missing) == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: A DALI worker cannot reach NVDEC, so it decodes on its CPU. Its log says why.

      - alert: TailslateNoWorkers
        expr: |
          max by (namespace) (tailslate_tasks{state="queued"}) > 0
            and max by (namespace) (tailslate_workers) == 0
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: Tasks are queued, and no worker runs.

      - alert: TailslateBacklogIsOld
        expr: max by (namespace) (tailslate_oldest_queued_task_seconds) > 1800
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: A task has been queued for over half an hour. A pool may be at its maximum.

      - alert: TailslateAttemptsFail
        expr: |
          sum by (namespace) (rate(tailslate_attempt_seconds_count{outcome="failed"}[10m]))
            / sum by (namespace) (rate(tailslate_attempt_seconds_count[10m]))
            > 0.2
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: More than a fifth of the attempts at tasks fail.

      - alert: TailslateEventsAreHeldUp
        expr: max by (namespace) (tailslate_outbox_events) > 100
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Events pile up that Kafka has not accepted.

      - alert: TailslateNoScalerLeads
        expr: max by (namespace) (tailslate_scaler_leader) == 0 or absent(tailslate_scaler_leader)
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: No scaler leads, so the pools keep their sizes.

      - alert: TailslateScalerFails
        expr: max by (namespace) (tailslate_scaler_failing) == 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The scaler meets an error at each turn. GET /v1/pools gives it.

      - alert: TailslatePoolIsShort
        expr: max by (namespace, pool) (tailslate_pool_size - tailslate_pool_ready) > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: The pool {{ $labels.pool }} has members that are not ready. Nodes may be lacking.
