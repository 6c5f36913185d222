apiVersion: v1
kind: ServiceAccount
metadata: {name: machine-controller, namespace: kube-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: machine-controller}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
subjects:
  - {kind: ServiceAccount, name: machine-controller, namespace: kube-system}
---
apiVersion: v1
kind: Secret
metadata: {name: machine-controller-credential, namespace: kube-system}
stringData: {token: example-google-token}
---
apiVersion: v1
kind: Pod
metadata: {name: machine-controller, namespace: kube-system}
spec:
  serviceAccountName: machine-controller
  hostNetwork: true
  tolerations:
    - operator: Exists
  containers:
    - name: machine-controller
      image: gcr.io/k8s-cluster-api/machine-controller:0.1
      command: [machine-controller]
      args: [--cloud=terraform]
      env:
        - name: CLOUD_TOKEN
          valueFrom:
            secretKeyRef: {name: machine-controller-credential, key: token}
