apiVersion: v1
kind: ServiceAccount
metadata: {name: hcloud-cloud-controller-manager, namespace: kube-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: hcloud-cloud-controller-manager}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
subjects:
  - {kind: ServiceAccount, name: hcloud-cloud-controller-manager, namespace: kube-system}
---
apiVersion: v1
kind: Secret
metadata: {name: hcloud, namespace: kube-system}
stringData: {token: example-hcloud-token}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: hcloud-cloud-controller-manager, namespace: kube-system}
spec:
  selector:
    matchLabels: {app: hcloud-cloud-controller-manager}
  template:
    metadata:
      labels: {app: hcloud-cloud-controller-manager}
    spec:
      serviceAccountName: hcloud-cloud-controller-manager
      priorityClassName: system-cluster-critical
      hostNetwork: true
      dnsPolicy: Default
      tolerations:
        - {key: node.cloudprovider.kubernetes.io/uninitialized, value: "true", effect: NoSchedule}
        - {key: CriticalAddonsOnly, operator: Exists}
        - {key: node-role.kubernetes.io/master, operator: Exists, effect: NoSchedule}
        - {key: node-role.kubernetes.io/control-plane, operator: Exists, effect: NoSchedule}
        - {key: node.kubernetes.io/not-ready, effect: NoExecute}
      containers:
        - name: hcloud-cloud-controller-manager
          image: docker.io/hetznercloud/hcloud-cloud-controller-manager:v1.20.0
          args:
            - --allow-untagged-cloud
            - --cloud-provider=hcloud
            - --leader-elect=false
            - --webhook-secure-port=0
          env:
            - name: HCLOUD_TOKEN
              valueFrom:
                secretKeyRef: {name: hcloud, key: token}
          ports:
            - {name: metrics, containerPort: 8233}
          resources:
            requests: {cpu: 100m, memory: 50Mi}
