{{- define "tailslate.scaler.container" }}
{{- $name := include "tailslate.name" . }}
args:
  - scaler
  - run
  - --no-migrate
  - --namespace={{ .Release.Namespace }}
  - --workers-deployment={{ $name }}-workers
  - --triton-deployment={{ $name }}-triton
  - --lease={{ $name }}-scaler
  - --scaler-metrics-host=0.0.0.0
  - --scaler-metrics-port=9100
ports:
  - {name: metrics, containerPort: 9100}
startupProbe:
  httpGet: {path: /healthz, port: metrics}
  periodSeconds: 2
  failureThreshold: 90
livenessProbe:
  httpGet: {path: /healthz, port: metrics}
  timeoutSeconds: 10
{{- end }}

{{- define "tailslate.scaler.pod" }}
serviceAccountName: {{ include "tailslate.name" . }}-scaler
{{ include "tailslate.spread" (list . "scaler") }}
{{- end }}

{{- $defaults := include "tailslate.published" . | fromYaml }}
{{- $secrets := list "database_url" }}
{{- if or $defaults .Values.settings.published_models (dig "settings" "published_models" "" .Values.scaler) }}
{{- $secrets = concat $secrets (list "s3_access_key" "s3_secret_key") }}
{{- end }}
{{- $id := list . "scaler" -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "tailslate.metadata" $id | nindent 2 }}
spec:
  replicas: {{ .Values.scaler.replicas }}
  selector:
    matchLabels:
      {{- include "tailslate.selector" $id | nindent 6 }}
  template:
    {{- include "tailslate.pod" (dict
      "root" . "service" "scaler" "values" .Values.scaler
      "defaults" $defaults
      "secrets" $secrets
      "container" (include "tailslate.scaler.container" .)
      "pod" (include "tailslate.scaler.pod" .)
    ) | nindent 4 }}
