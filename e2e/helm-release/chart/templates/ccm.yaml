apiVersion: v1
kind: Secret
metadata: {name: cloud-credentials}
stringData:
  token: {{ required "give the cloud's token" .Values.token | quote }}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: cloud-controller-manager}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: cloud-controller-manager}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
subjects:
  - kind: ServiceAccount
    name: cloud-controller-manager
    namespace: {{ .Release.Namespace }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: cloud-controller-manager}
spec:
  selector:
    matchLabels: {app: cloud-controller-manager}
  template:
    metadata:
      labels: {app: cloud-controller-manager}
    spec:
      serviceAccountName: cloud-controller-manager
      hostNetwork: true
      {{- with .Values.tolerations }}
      tolerations: {{- toYaml . | nindent 8 }}
      {{- end }}
      containers:
        - name: cloud-controller-manager
          image: {{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}
          args:
            {{- range $name, $value := .Values.flags }}
            - --{{ $name }}={{ $value }}
            {{- end }}
            {{- range .Values.extraArgs }}
            - {{ . }}
            {{- end }}
          env:
            - name: EXAMPLE_TOKEN
              valueFrom:
                secretKeyRef: {name: cloud-credentials, key: token}
