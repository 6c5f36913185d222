apiVersion: v1
kind: ServiceAccount
metadata: {name: harvester-cloud-provider, namespace: kube-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: harvester-cloud-provider}
rules:
  - apiGroups: [""]
    resources: [nodes, nodes/status, services, services/status, events]
    verbs: [get, list, watch, create, update, patch]
  - {apiGroups: [""], resources: [configmaps], resourceNames: [extension-apiserver-authentication], verbs: [get, list, watch]}
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [get, create, update]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: harvester-cloud-provider}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: harvester-cloud-provider}
subjects:
  - {kind: ServiceAccount, name: harvester-cloud-provider, namespace: kube-system}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: harvester-cloud-provider, namespace: kube-system}
spec:
  strategy:
    rollingUpdate: {maxUnavailable: 1}
  selector:
    matchLabels: {app.kubernetes.io/name: harvester-cloud-provider}
  template:
    metadata:
      labels: {app.kubernetes.io/name: harvester-cloud-provider}
    spec:
      serviceAccountName: harvester-cloud-provider
      hostNetwork: true
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - topologyKey: kubernetes.io/hostname
              labelSelector:
                matchLabels: {app.kubernetes.io/name: harvester-cloud-provider}
      tolerations:
        - {key: node.cloudprovider.kubernetes.io/uninitialized, value: "true", effect: NoSchedule}
        - {key: node-role.kubernetes.io/control-plane, effect: NoSchedule}
        - {key: node-role.kubernetes.io/etcd, effect: NoExecute}
        - {key: cattle.io/os, value: linux, effect: NoSchedule}
      containers:
        - name: harvester-cloud-provider
          image: docker.io/rancher/harvester-cloud-provider:v0.2.2
          command: [harvester-cloud-provider]
          args: [--cloud-config=/etc/kubernetes/cloud-config]
          volumeMounts:
            - {name: cloud-config, mountPath: /etc/kubernetes/cloud-config}
      volumes:
        - name: cloud-config
          hostPath: {path: /etc/kubernetes/cloud-config, type: File}
---
# A decoy: the Job that installed the chart has the CCM's name, and has completed.
apiVersion: batch/v1
kind: Job
metadata: {name: helm-install-harvester-cloud-provider, namespace: kube-system}
spec:
  template:
    spec:
      restartPolicy: OnFailure
      hostNetwork: true
      tolerations:
        - operator: Exists
      containers:
        - {name: helm, image: "docker.io/rancher/klipper-helm:v0.9.3", args: [install]}
