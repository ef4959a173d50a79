{{/*
The Deployment of a pool. It takes what tailslate.pod does, and `rollout`: more of its spec.

The scaler sets a pool's size, so `replicas` is left out. It also changes resources and nodes, so an
upgrade keeps those of the live Deployment, unless the values for them have changed.
*/}}
{{- define "tailslate.pool" -}}
{{- $id := list .root .service }}
{{- $values := merge (deepCopy .values) (dict "nodeSelector" dict "tolerations" list) }}
{{- if eq $values.nodes "dedicated" }}
{{- $_ := set $values.nodeSelector "tailslate/pool" .service }}
{{- $_ = set $values "tolerations" (append $values.tolerations (dict "key" "tailslate/pool" "value" .service "effect" "NoSchedule")) }}
{{- end }}
{{- $checksum := pick $values "resources" "nodeSelector" "tolerations" | toJson | sha256sum }}
{{- $live := lookup "apps/v1" "Deployment" .root.Release.Namespace (printf "%s-%s" (include "tailslate.name" .root) .service) }}
{{- if eq $checksum (dig "metadata" "annotations" "tailslate/placement-checksum" "" $live) }}
{{- $spec := $live.spec.template.spec }}
{{- $_ := set $values "resources" (first $spec.containers).resources }}
{{- $_ = set $values "nodeSelector" $spec.nodeSelector }}
{{- $_ = set $values "tolerations" $spec.tolerations }}
{{- end -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "tailslate.metadata" $id | nindent 2 }}
  annotations:
    tailslate/placement-checksum: {{ quote $checksum }}
spec:
  {{- toYaml .rollout | nindent 2 }}
  selector:
    matchLabels:
      {{- include "tailslate.selector" $id | nindent 6 }}
  template:
    {{- include "tailslate.pod" (set . "values" $values) | nindent 4 }}
{{- end }}
