{{/*
A pod template. It takes a dict of:
  root, service   $, and the service's name
  values          the service's section of the values
  secrets         the secret settings that it needs
  container       what its container has beyond the common, as YAML
  pod             the same for the pod's spec, if anything
  image           its image's name, if not tailslate
  defaults        settings that it has unless the values give others
*/}}
{{- define "tailslate.pod" -}}
{{- $all := .root.Values }}
{{- $pod := default "" .pod | fromYaml }}
{{- $container := fromYaml .container }}
{{- $image := printf "%s/%s:%s" $all.registry (default "tailslate" .image) (default .root.Chart.AppVersion $all.tag) -}}
metadata:
  labels:
    {{- include "tailslate.selector" (list .root .service) | nindent 4 }}
  {{- with .values.podAnnotations }}
  annotations: {{ toJson . }}
  {{- end }}
spec:
  # The TAILSLATE_* variables that Kubernetes makes for Services would be read as settings.
  enableServiceLinks: false
  automountServiceAccountToken: {{ eq .service "scaler" }}
  securityContext:
    runAsNonRoot: true
    runAsUser: 1000
    runAsGroup: 1000
    fsGroup: 1000
    seccompProfile: {type: RuntimeDefault}
  {{- range $key, $value := merge $pod (pick .values "nodeSelector" "tolerations" "affinity" "priorityClassName" "runtimeClassName") (pick $all "imagePullSecrets") }}
  {{- if $value }}
  {{ $key }}: {{ toJson $value }}
  {{- end }}
  {{- end }}
  volumes:
    - {name: tmp, emptyDir: {}}
    - {name: shm, emptyDir: {medium: Memory}}
    {{- if has .service (list "api" "workers") }}
    - {name: tailslate-cache, emptyDir: {}}
    {{- end }}
    {{- range .values.volumes }}
    - {{ toJson . }}
    {{- end }}
  containers:
    - name: {{ .service }}
      image: {{ default $image .values.image | quote }}
      {{- toYaml $container | nindent 6 }}
      resources: {{ toJson .values.resources }}
      securityContext:
        allowPrivilegeEscalation: false
        capabilities: {drop: [ALL]}
        # A replica writes engines and its repository beside the models that its image holds.
        readOnlyRootFilesystem: {{ ne .service "triton" }}
      volumeMounts:
        - {name: tmp, mountPath: /tmp}
        - {name: shm, mountPath: /dev/shm}
        {{- if has .service (list "api" "workers") }}
        - {name: tailslate-cache, mountPath: /cache}
        {{- end }}
        {{- range .values.volumeMounts }}
        - {{ toJson . }}
        {{- end }}
      env:
        {{- $settings := deepCopy (default dict .defaults) }}
        {{- range $key, $value := $all.settings }}{{ $_ := set $settings $key $value }}{{ end }}
        {{- range $key, $value := .values.settings }}{{ $_ := set $settings $key $value }}{{ end }}
        {{- range $key, $value := $settings }}
        - name: TAILSLATE_{{ upper $key }}
          value: {{ include "tailslate.text" $value | quote }}
        {{- end }}
        {{- range $key := .secrets }}
        {{- with get $all.secrets $key }}
        - name: TAILSLATE_{{ upper $key }}
          valueFrom: {secretKeyRef: {{ toJson . }}}
        {{- end }}
        {{- end }}
        {{- range .values.env }}
        - {{ toJson . }}
        {{- end }}
{{- end }}

{{/* A setting's value as text for its environment variable. JSON keeps a million from becoming 1e+06. */}}
{{- define "tailslate.text" -}}
{{- if kindIs "string" . }}{{ . }}{{ else if kindIs "slice" . }}{{ join "," . }}{{ else }}{{ toJson . }}{{ end }}
{{- end }}

{{/* For (list $ SERVICE): spreads its pods over nodes where possible, so that one survives a node's failure. */}}
{{- define "tailslate.spread" -}}
topologySpreadConstraints:
  - topologyKey: kubernetes.io/hostname
    maxSkew: 1
    whenUnsatisfiable: ScheduleAnyway
    labelSelector:
      matchLabels:
        {{- include "tailslate.selector" . | nindent 8 }}
{{- end }}

{{/* For a pool's values: if it has `gpu`, changes them to take one, and to tolerate a GPU node. */}}
{{- define "tailslate.takeGpu" -}}
{{- if .gpu }}
{{- $_ := merge .resources (dict "limits" (dict "nvidia.com/gpu" "1")) }}
{{- $_ = set . "tolerations" (append (default list .tolerations) (dict "key" "nvidia.com/gpu" "operator" "Exists" "effect" "NoSchedule")) }}
{{- end }}
{{- end }}

{{/* As YAML: the replicas' bucket of models, which the API and the scaler read too. A folder is the replicas' alone. */}}
{{- define "tailslate.published" -}}
{{- $location := dig "settings" "published_models" "" .Values.triton }}
{{- if hasPrefix "s3://" $location }}published_models: {{ quote $location }}{{ end }}
{{- end }}
