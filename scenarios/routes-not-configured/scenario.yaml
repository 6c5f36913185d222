apiVersion: ccm-repro/v1
summary: The provider has routes, and the CCM exits for want of --cluster-cidr.
source: https://github.com/kubernetes/cloud-provider-gcp/issues/291

cloud:
  provider: example
  token: example-token

images:
  - {name: "ccm-repro.test/example/cloud-controller-manager:v1.0.0", program: ccm, routes: true}

install:
  - apply: ccm.yaml

faults:
  - cause: routes-not-configured
    # The nodes do get initialised, so 'repro wait' is given something else to wait for.
    wait: {for: Deployment kube-system/cloud-controller-manager, expect: fails-early}
    symptom:
      - log: {of: Deployment kube-system/cloud-controller-manager, contains: "invalid CIDR address"}

recovery:
  summary: The CCM is given the pod range that the cluster records, and the cloud gets the node's route.
  controller: Deployment kube-system/cloud-controller-manager
  checks:
    - cloud: {path: "{.routes.node-1}", matches: 10\.244\.0\.0/24}
