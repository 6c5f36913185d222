apiVersion: ccm-repro/v1
summary: The CCM may not read its lease, so it is Running and Ready and does nothing.
source: https://github.com/digitalocean/digitalocean-cloud-controller-manager/issues/397

cloud:
  provider: example
  token: example-token

images:
  - {name: "ccm-repro.test/example/cloud-controller-manager:v1.0.0", program: ccm}

install:
  - apply: ccm.yaml

faults:
  - cause: rbac-denied
    symptom:
      - log: {of: Deployment kube-system/cloud-controller-manager, contains: "is forbidden: User"}
      - taintedNodes: 1
    manual:
      - run: |
          kubectl create role cloud-controller-manager-leases --verb=get,create,update --resource=leases.coordination.k8s.io -n kube-system
          kubectl create rolebinding cloud-controller-manager-leases --role=cloud-controller-manager-leases --user=system:serviceaccount:kube-system:cloud-controller-manager -n kube-system

recovery:
  summary: Leases are granted by hand, with the plan's commands.
  controller: Deployment kube-system/cloud-controller-manager
