{{- define "tailslate.triton.container" }}
args: [models, serve, --triton-host=0.0.0.0, --http-port=8000, --grpc-port=8001, --metrics-port=8002]
ports:
  - {name: http, containerPort: 8000}
  - {name: grpc, containerPort: 8001}
  - {name: metrics, containerPort: 8002}
startupProbe:
  httpGet: {path: /v2/health/ready, port: http}
  periodSeconds: 2
  failureThreshold: {{ div .Values.triton.startupSeconds 2 }}
# After start-up, probe /live and not /ready: unloading a version would take every replica out of DNS at once. The
# connector finds out by itself which models a replica has ready.
readinessProbe:
  httpGet: {path: /v2/health/live, port: http}
  timeoutSeconds: 5
livenessProbe:
  httpGet: {path: /v2/health/live, port: http}
  timeoutSeconds: 10
  failureThreshold: 6
{{- end }}

{{- define "tailslate.triton.pod" }}
serviceAccountName: {{ include "tailslate.name" . }}-services
terminationGracePeriodSeconds: 45
{{- end }}

{{- $id := list . "triton" }}
{{- $values := deepCopy .Values.triton }}
{{- include "tailslate.takeGpu" $values }}
{{- include "tailslate.pool" (dict
  "root" . "service" "triton" "values" $values
  "image" (ternary "tailslate-triton" "tailslate-triton-cpu" $values.gpu)
  "defaults" (dict "expect_gpu" $values.gpu "startup_s" $values.startupSeconds)
  "secrets" (list "s3_access_key" "s3_secret_key")
  "container" (include "tailslate.triton.container" .)
  "pod" (include "tailslate.triton.pod" .)
  "rollout" (dict
    "progressDeadlineSeconds" (add $values.startupSeconds 600)
    "strategy" (dict "rollingUpdate" (dict "maxSurge" (ternary 1 0 $values.surge) "maxUnavailable" (ternary 0 1 $values.surge))))
) }}
---
# Headless, so that the name resolves to every ready replica and the connector balances requests.
apiVersion: v1
kind: Service
metadata:
  {{- include "tailslate.metadata" $id | nindent 2 }}
spec:
  clusterIP: None
  selector:
    {{- include "tailslate.selector" $id | nindent 4 }}
  ports:
    - {name: grpc, port: 8001, targetPort: grpc}
{{- if $values.networkPolicy }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "tailslate.metadata" $id | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "tailslate.selector" $id | nindent 6 }}
  ingress:
    - ports: [{port: 8002}]
    - ports: [{port: 8001}]
      from:
        - podSelector:
            matchLabels:
              app.kubernetes.io/name: tailslate
              app.kubernetes.io/instance: {{ quote .Release.Name }}
{{- end }}
