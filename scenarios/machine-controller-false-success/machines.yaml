apiVersion: cluster.k8s.io/v1alpha1
kind: Cluster
metadata: {name: demo, namespace: default}
---
apiVersion: cluster.k8s.io/v1alpha1
kind: Machine
metadata: {name: node-1, namespace: default}
spec:
  roles: [Master]
---
apiVersion: cluster.k8s.io/v1alpha1
kind: Machine
metadata: {name: worker-1, namespace: default}
spec:
  roles: [Node]
