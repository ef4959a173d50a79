{{- $name := include "tailslate.name" . -}}
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "tailslate.metadata" (list . "services") | nindent 2 }}
  annotations: {{ toJson .Values.serviceAccount.annotations }}
automountServiceAccountToken: false
---
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "tailslate.metadata" (list . "scaler") | nindent 2 }}
  annotations: {{ toJson (default dict .Values.serviceAccount.scalerAnnotations) }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  {{- include "tailslate.metadata" (list . "scaler") | nindent 2 }}
rules:
  - apiGroups: [apps]
    resources: [deployments]
    resourceNames: [{{ $name }}-workers, {{ $name }}-triton]
    verbs: [get, patch]
  - apiGroups: [apps]
    resources: [deployments/scale]
    resourceNames: [{{ $name }}-workers, {{ $name }}-triton]
    verbs: [patch]
  - apiGroups: ["", metrics.k8s.io]
    resources: [pods]
    verbs: [list]
  - apiGroups: [""]
    resources: [events]
    verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  {{- include "tailslate.metadata" (list . "scaler") | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $name }}-scaler}
subjects:
  - {kind: ServiceAccount, name: {{ $name }}-scaler, namespace: {{ quote .Release.Namespace }}}
