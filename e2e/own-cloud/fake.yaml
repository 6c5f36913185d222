apiVersion: v1
kind: Secret
metadata: {name: simulated-cloud, namespace: kube-system}
# This is cloud.token in scenario.yaml. It is also the token of 'repro run --manifests' and 'repro new --manifests'.
stringData: {token: placeholder}
---
# The fake has to work before the cluster does. So it tolerates every taint, and needs neither a pod network nor cluster DNS:
# it listens on each node's loopback address, where a controller on the host's network finds it.
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: acme-api, namespace: kube-system}
spec:
  selector:
    matchLabels: {app: acme-api}
  template:
    metadata:
      labels: {app: acme-api}
    spec:
      hostNetwork: true
      tolerations:
        - operator: Exists
      containers:
        - name: api
          image: ccm-repro.test/acme/fake:v1
          command: [fake]
          env:
            - name: CLOUD_TOKEN
              valueFrom:
                secretKeyRef: {name: simulated-cloud, key: token}
