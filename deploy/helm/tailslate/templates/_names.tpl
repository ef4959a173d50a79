{{/* Short enough to leave room for a service's name within 63 characters. */}}
{{- define "tailslate.name" -}}
{{- if contains "tailslate" .Release.Name }}{{ .Release.Name }}{{ else }}{{ printf "%s-tailslate" .Release.Name | trunc 53 | trimSuffix "-" }}{{ end }}
{{- end }}

{{- define "tailslate.triton.address" -}}
{{ include "tailslate.name" . }}-triton.{{ .Release.Namespace }}.svc:8001
{{- end }}

{{/* The templates from here on take (list $ SERVICE). */}}
{{- define "tailslate.selector" -}}
app.kubernetes.io/name: tailslate
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{- define "tailslate.metadata" -}}
name: {{ include "tailslate.name" (first .) }}-{{ last . }}
namespace: {{ (first .).Release.Namespace | quote }}
labels:
  {{- include "tailslate.selector" . | nindent 2 }}
  app.kubernetes.io/version: {{ (first .).Chart.AppVersion | quote }}
{{- end }}
