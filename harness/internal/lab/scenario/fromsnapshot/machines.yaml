apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: machines.cluster.k8s.io
  annotations: {api-approved.kubernetes.io: "unapproved, for a replay only"}
spec:
  group: cluster.k8s.io
  scope: Namespaced
  names: {kind: Machine, plural: machines}
  versions:
    - {name: v1alpha1, served: true, storage: true, subresources: {status: {}}, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
---
apiVersion: cluster.k8s.io/v1alpha1
kind: Machine
metadata: {name: worker-1, namespace: default}
