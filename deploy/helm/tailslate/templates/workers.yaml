{{- define "tailslate.workers.container" }}
args:
  - worker
  - --no-migrate
  - --triton={{ include "tailslate.triton.address" . }}
  - --drain-s={{ int .Values.workers.drainSeconds }}
  - --worker-metrics-host=0.0.0.0
  - --worker-metrics-port=9100
ports:
  - {name: metrics, containerPort: 9100}
startupProbe:
  httpGet: {path: /metrics, port: metrics}
  periodSeconds: 2
  failureThreshold: 90
livenessProbe:
  httpGet: {path: /metrics, port: metrics}
  timeoutSeconds: 10
  failureThreshold: 6
{{- end }}

{{- define "tailslate.workers.pod" }}
serviceAccountName: {{ include "tailslate.name" . }}-services
# After its drain, a worker takes some seconds to hand its task back.
terminationGracePeriodSeconds: {{ add .Values.workers.drainSeconds 15 }}
{{- end }}

{{- $values := deepCopy .Values.workers }}
{{- $defaults := dict "cache_dir" "/cache" }}
{{- include "tailslate.takeGpu" $values }}
{{- if $values.gpu }}{{ $_ := set $defaults "preprocess" "dali" }}{{ end }}
{{- include "tailslate.pool" (dict
  "root" . "service" "workers" "values" $values
  "image" (ternary "tailslate-dali" "tailslate" (default false $values.gpu))
  "defaults" $defaults
  "secrets" (list "database_url" "s3_access_key" "s3_secret_key")
  "container" (include "tailslate.workers.container" .)
  "pod" (include "tailslate.workers.pod" .)
  "rollout" (dict "strategy" (dict "rollingUpdate" (dict "maxSurge" "25%" "maxUnavailable" "25%")))
) }}
