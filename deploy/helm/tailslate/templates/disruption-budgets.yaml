{{- /* Never minAvailable: a pool of one would keep its node from being released for good. */}}
{{- range $service, $most := dict "api" 1 "scaler" 1 "triton" 1 "workers" "25%" }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "tailslate.metadata" (list $ $service) | nindent 2 }}
spec:
  maxUnavailable: {{ $most }}
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "tailslate.selector" (list $ $service) | nindent 6 }}
{{- end }}
