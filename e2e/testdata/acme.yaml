# A made-up provider, with much that only its real image would understand and its installer would supply.
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata: {name: acme, namespace: acme-system}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: acme-cloud-controller-manager, namespace: acme-system}
spec:
  replicas: 2
  selector:
    matchLabels: {app: acme}
  template:
    metadata:
      labels: {app: acme}
    spec:
      serviceAccountName: acme
      priorityClassName: acme-critical
      hostNetwork: true
      securityContext: {runAsNonRoot: true}
      nodeSelector: {node-role.kubernetes.io/control-plane: "true"}
      tolerations:
        - {key: node.cloudprovider.kubernetes.io/uninitialized, operator: Exists}
      initContainers:
        - name: migrate
          image: ccm-repro.test/acme/ccm:v2@sha256:0000000000000000000000000000000000000000000000000000000000000000
          command: [/acme, migrate]
      containers:
        - name: manager
          image: ccm-repro.test/acme/ccm:v2@sha256:0000000000000000000000000000000000000000000000000000000000000000
          command:
            - /bin/sh
            - -ec
            - |
              . /etc/acme/env
              exec /acme --cloud-provider=acme-v2 --cloud-config=/etc/acme/cloud.ini \
                --acme-region north --acme-dry-run --controllers=*,acme-ipam,-route \
                --feature-gates=AcmeFastPath=true --concurrent-service-syncs=$(SYNCS)
          env:
            - name: SYNCS
              valueFrom:
                configMapKeyRef: {name: acme-tuning, key: syncs}
          ports:
            - {name: https, containerPort: 10258}
          readinessProbe:
            httpGet: {path: /acme/ready, port: 9440}
          volumeMounts:
            - {name: config, mountPath: /etc/acme}
            - {name: identity, mountPath: /run/identity}
      volumes:
        - name: config
          secret: {secretName: acme-config}
        - name: identity
          hostPath: {path: /etc/acme-identity, type: File}
