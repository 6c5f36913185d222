# The controller refuses a token that does not have 64 characters.
apiVersion: v1
kind: Secret
metadata: {name: hcloud, namespace: kube-system}
stringData: {token: example-example-example-example-example-example-example-example-}
---
# Without HCLOUD_NETWORK, the controller never asks the metadata service.
apiVersion: apps/v1
kind: Deployment
metadata: {name: hcloud-cloud-controller-manager, namespace: kube-system}
spec:
  template:
    spec:
      containers:
        - name: hcloud-cloud-controller-manager
          env:
            - {name: HCLOUD_ENDPOINT, value: "http://192.0.2.10:7481/v1"}
---
apiVersion: v1
kind: Service
metadata:
  name: traefik
  namespace: kube-system
  annotations:
    load-balancer.hetzner.cloud/name: kube-system-traefik
    load-balancer.hetzner.cloud/location: fsn1
    load-balancer.hetzner.cloud/ipv6-disabled: "true"
