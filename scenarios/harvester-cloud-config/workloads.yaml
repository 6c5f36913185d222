# The workloads that stay Pending, beside CoreDNS.
apiVersion: v1
kind: Namespace
metadata: {name: cattle-system}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: cattle-cluster-agent, namespace: cattle-system}
spec:
  selector:
    matchLabels: {app: cattle-cluster-agent}
  template:
    metadata:
      labels: {app: cattle-cluster-agent}
    spec:
      containers:
        - {name: cluster-register, image: "docker.io/rancher/rancher-agent:v2.9.2"}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: harvester-csi-driver-controllers, namespace: kube-system}
spec:
  replicas: 3
  selector:
    matchLabels: {app: harvester-csi-driver-controllers}
  template:
    metadata:
      labels: {app: harvester-csi-driver-controllers}
    spec:
      containers:
        - {name: csi-provisioner, image: "docker.io/rancher/harvester-csi-driver:v0.1.7"}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: rke2-coredns-autoscaler, namespace: kube-system}
spec:
  selector:
    matchLabels: {app: rke2-coredns-autoscaler}
  template:
    metadata:
      labels: {app: rke2-coredns-autoscaler}
    spec:
      containers:
        - {name: autoscaler, image: "docker.io/rancher/hardened-cluster-autoscaler:v1.8.10"}
---
apiVersion: batch/v1
kind: Job
metadata: {name: helm-install-rke2-ingress-nginx, namespace: kube-system}
spec:
  template:
    spec:
      restartPolicy: OnFailure
      containers:
        - {name: helm, image: "docker.io/rancher/klipper-helm:v0.9.3", args: [install]}
---
apiVersion: batch/v1
kind: Job
metadata: {name: helm-install-rke2-metrics-server, namespace: kube-system}
spec:
  template:
    spec:
      restartPolicy: OnFailure
      containers:
        - {name: helm, image: "docker.io/rancher/klipper-helm:v0.9.3", args: [install]}
---
apiVersion: batch/v1
kind: Job
metadata: {name: helm-install-rke2-snapshot-controller, namespace: kube-system}
spec:
  template:
    spec:
      restartPolicy: OnFailure
      containers:
        - {name: helm, image: "docker.io/rancher/klipper-helm:v0.9.3", args: [install]}
---
apiVersion: batch/v1
kind: Job
metadata: {name: helm-install-rke2-snapshot-controller-crd, namespace: kube-system}
spec:
  template:
    spec:
      restartPolicy: OnFailure
      containers:
        - {name: helm, image: "docker.io/rancher/klipper-helm:v0.9.3", args: [install]}
---
apiVersion: batch/v1
kind: Job
metadata: {name: helm-install-rke2-snapshot-validation-webhook, namespace: kube-system}
spec:
  template:
    spec:
      restartPolicy: OnFailure
      containers:
        - {name: helm, image: "docker.io/rancher/klipper-helm:v0.9.3", args: [install]}
