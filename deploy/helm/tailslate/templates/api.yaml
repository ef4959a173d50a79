{{- define "tailslate.api.container" }}
args:
  - api
  - --no-migrate
  - --host=0.0.0.0
  - --port=8080
  - --triton={{ include "tailslate.triton.address" . }}
ports:
  - {name: http, containerPort: 8080}
startupProbe:
  httpGet: {path: /healthz, port: http}
  periodSeconds: 2
  failureThreshold: 90
livenessProbe:
  httpGet: {path: /healthz, port: http}
  timeoutSeconds: 10
  failureThreshold: 6
readinessProbe:
  httpGet: {path: /readyz, port: http}
  timeoutSeconds: 5
# Requests keep coming until every node has heard that the pod is going.
lifecycle:
  preStop: {sleep: {seconds: 5}}
{{- end }}

{{- define "tailslate.api.pod" }}
serviceAccountName: {{ include "tailslate.name" . }}-services
terminationGracePeriodSeconds: 60
{{ include "tailslate.spread" (list . "api") }}
{{- end }}

{{- $id := list . "api" -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "tailslate.metadata" $id | nindent 2 }}
spec:
  replicas: {{ .Values.api.replicas }}
  selector:
    matchLabels:
      {{- include "tailslate.selector" $id | nindent 6 }}
  template:
    {{- include "tailslate.pod" (dict
      "root" . "service" "api" "values" .Values.api
      "defaults" (merge (dict "cache_dir" "/cache") (include "tailslate.published" . | fromYaml))
      "secrets" (list "database_url" "api_keys" "s3_access_key" "s3_secret_key" "kafka_password")
      "container" (include "tailslate.api.container" .)
      "pod" (include "tailslate.api.pod" .)
    ) | nindent 4 }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "tailslate.metadata" $id | nindent 2 }}
spec:
  type: {{ .Values.api.serviceType }}
  selector:
    {{- include "tailslate.selector" $id | nindent 4 }}
  ports:
    - {name: http, port: 8080, targetPort: http}
