apiVersion: v1
kind: ServiceAccount
metadata: {name: acme-cloud-controller-manager, namespace: kube-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: acme-cloud-controller-manager}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
subjects:
  - {kind: ServiceAccount, name: acme-cloud-controller-manager, namespace: kube-system}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: acme-cloud-controller-manager, namespace: kube-system}
spec:
  selector:
    matchLabels: {app: acme-cloud-controller-manager}
  template:
    metadata:
      labels: {app: acme-cloud-controller-manager}
    spec:
      serviceAccountName: acme-cloud-controller-manager
      hostNetwork: true
      tolerations:
        - {key: node.cloudprovider.kubernetes.io/uninitialized, operator: Exists, effect: NoSchedule}
        - {key: node-role.kubernetes.io/control-plane, operator: Exists, effect: NoSchedule}
        - {key: node.kubernetes.io/not-ready, operator: Exists}
      containers:
        - name: cloud-controller-manager
          image: ccm-repro.test/acme/cloud-controller-manager:v1
          args: [--cloud-provider=acme]
          env:
            # The controller's own setting for its endpoint points it at the fake.
            - {name: ACME_ENDPOINT, value: "http://127.0.0.1:8480"}
