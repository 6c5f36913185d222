apiVersion: ccm-repro/v1
summary: The deployer announces success while the machine controller's bare pod crashes on its --cloud flag, and no worker is created.
source: https://github.com/kubernetes-sigs/cluster-api/issues/58
followsReport: true
differences:
  - The deployer is a few lines of shell.
  - The worker becomes an instance in the simulated cloud, and does not join the cluster.

cluster:
  cloudProvider: none

cloud:
  provider: google
  token: example-google-token

images:
  - {name: "gcr.io/k8s-cluster-api/machine-controller:0.1", program: machine-controller}

install:
  - apply: cluster-api.yaml
  - apply: controller.yaml
  - apply: machines.yaml

installer:
  # Like the deployer, it makes sure that the objects exist and never looks at the pod's state.
  run: |
    kubectl get cluster/demo machine/node-1 machine/worker-1 >/dev/null
    echo "The [demo] cluster has been created successfully!"
  prints: created successfully
  awaits: Pod kube-system/machine-controller

faults:
  - cause: unknown-cloud-provider
    wait: {expect: fails-early}
    symptom:
      - log:
          of: Pod kube-system/machine-controller
          contains: "error creating machine actuator: Not recognized cloud provider: terraform"
      - cloud: {path: "{.instances.worker-1}", matches: ""}
      - taintedNodes: 0
    inputs:
      provider: google

recovery:
  summary: The pod is recreated with --cloud=google, and the worker Machine gets an instance.
  controller: Pod kube-system/machine-controller
  checks:
    - cloud: {path: "{.instances.worker-1.providerID}", matches: google://.+}
    - field:
        of: Machine default/worker-1
        apiVersion: cluster.k8s.io/v1alpha1
        path: "{.status.providerID}"
        matches: google://.+
