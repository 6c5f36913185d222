apiVersion: v1
kind: ServiceAccount
metadata: {name: cilium, namespace: kube-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: cilium}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
subjects:
  - {kind: ServiceAccount, name: cilium, namespace: kube-system}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: cilium-config, namespace: kube-system}
data: {devices: eth0}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: cilium, namespace: kube-system}
spec:
  selector:
    matchLabels: {k8s-app: cilium}
  template:
    metadata:
      labels: {k8s-app: cilium}
    spec:
      serviceAccountName: cilium
      hostNetwork: true
      tolerations:
        - operator: Exists
      containers:
        - name: cilium-agent
          image: quay.io/cilium/cilium:v1.15.1
          args: [--device=$(DEVICES), --node=$(K8S_NODE_NAME)]
          env:
            - name: DEVICES
              valueFrom:
                configMapKeyRef: {name: cilium-config, key: devices}
            - name: K8S_NODE_NAME
              valueFrom:
                fieldRef: {fieldPath: spec.nodeName}
          securityContext:
            capabilities: {add: [NET_ADMIN]}
          volumeMounts:
            - {name: etc-cni-netd, mountPath: /etc/cni/net.d}
      volumes:
        - name: etc-cni-netd
          hostPath: {path: /etc/cni/net.d, type: DirectoryOrCreate}
