apiVersion: v1
kind: ConfigMap
metadata: {name: stackit-cloud-config, namespace: kube-system}
data:
  cloud.yaml: |
    global:
      projectId: 00000000-0000-4000-8000-000000000001
      region: eu01
      apiEndpoints: {iaasApi: "http://192.0.2.10:7481", loadBalancerApi: "http://192.0.2.10:7481"}
    loadBalancer: {networkId: 00000000-0000-4000-8000-000000000002}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: stackit-cloud-controller-manager, namespace: kube-system}
spec:
  template:
    spec:
      containers:
        - name: stackit-cloud-controller-manager
          env:
            - name: STACKIT_SERVICE_ACCOUNT_TOKEN
              valueFrom:
                secretKeyRef: {name: stackit-cloud-secret, key: token}
