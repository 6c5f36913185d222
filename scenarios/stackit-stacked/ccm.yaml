apiVersion: v1
kind: ServiceAccount
metadata: {name: stackit-cloud-controller-manager, namespace: kube-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: stackit-cloud-controller-manager}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: stackit-cloud-controller-manager}
subjects:
  - {kind: ServiceAccount, name: stackit-cloud-controller-manager, namespace: kube-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: stackit-cloud-controller-manager}
rules:
  - {apiGroups: [""], resources: [nodes, nodes/status, services, services/status, events], verbs: ["*"]}
  - {apiGroups: [""], resources: [configmaps], verbs: [get, list, watch]}
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get, create, update]}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: stackit-cloud-config, namespace: kube-system}
data:
  cloud.yaml: |
    endpoint: http://192.0.2.10:7480
    tokenFile: /etc/serviceaccount/token
---
apiVersion: v1
kind: Secret
metadata: {name: stackit-cloud-secret, namespace: kube-system}
stringData: {token: example-stackit-token}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: stackit-cloud-controller-manager, namespace: kube-system}
spec:
  replicas: 2
  selector:
    matchLabels: {app: stackit-cloud-controller-manager}
  template:
    metadata:
      labels: {app: stackit-cloud-controller-manager}
    spec:
      serviceAccountName: stackit-cloud-controller-manager
      containers:
        - name: stackit-cloud-controller-manager
          image: ghcr.io/stackitcloud/cloud-provider-stackit/cloud-controller-manager:release-v1.34
          args:
            - --cloud-provider=stackit
            - --cloud-config=/etc/config/cloud.yaml
            - --cluster-name=$(CLUSTER_NAME)
            - --controllers=service-lb-controller
            - --leader-elect=true
            - --leader-elect-resource-name=stackit-cloud-controller-manager
            - --webhook-secure-port=0
          env:
            - {name: CLUSTER_NAME, value: kubernetes}
          resources:
            requests: {cpu: 100m, memory: 100Mi}
          volumeMounts:
            - {name: cloud-config, mountPath: /etc/config}
            - {name: cloud-secret, mountPath: /etc/serviceaccount}
      volumes:
        - name: cloud-config
          configMap: {name: stackit-cloud-config}
        - name: cloud-secret
          secret: {secretName: stackit-cloud-secret}
