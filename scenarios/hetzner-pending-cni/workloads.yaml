apiVersion: v1
kind: Namespace
metadata: {name: system-upgrade}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: system-upgrade-controller, namespace: system-upgrade}
spec:
  selector:
    matchLabels: {upgrade.cattle.io/controller: system-upgrade-controller}
  template:
    metadata:
      labels: {upgrade.cattle.io/controller: system-upgrade-controller}
    spec:
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
              - matchExpressions:
                  - {key: node-role.kubernetes.io/control-plane, operator: Exists}
      tolerations:
        - {key: CriticalAddonsOnly, operator: Exists}
        - {key: node-role.kubernetes.io/control-plane, operator: Exists, effect: NoSchedule}
      containers:
        - {name: system-upgrade-controller, image: "docker.io/rancher/system-upgrade-controller:v0.13.4"}
---
apiVersion: v1
kind: Service
metadata: {name: traefik, namespace: kube-system}
spec:
  type: LoadBalancer
  selector: {app: traefik}
  ports:
    - port: 80
