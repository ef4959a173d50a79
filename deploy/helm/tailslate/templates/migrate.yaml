{{- /* It runs on the API's nodes and mounts the API's volumes, which may hold the database's certificates. */ -}}
apiVersion: batch/v1
kind: Job
metadata:
  {{- include "tailslate.metadata" (list . "migrate") | nindent 2 }}
  annotations:
    helm.sh/hook: pre-install,pre-upgrade
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
spec:
  backoffLimit: 4
  template:
    {{- include "tailslate.pod" (dict
      "root" . "service" "migrate" "values" .Values.api
      "secrets" (list "database_url")
      "container" "args: [migrate]"
      "pod" "restartPolicy: Never"
    ) | nindent 4 }}
