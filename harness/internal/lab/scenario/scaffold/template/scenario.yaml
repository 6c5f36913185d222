# This runs as it is. Change one thing at a time, and run it again; --keep stops at the failure.
apiVersion: ccm-repro/v1
# The symptom, in a sentence. Add 'source: URL' if there is a report of it.
summary: The CCM has no tolerations, so the taint that it should remove keeps it Pending.

cluster:
  nodes:
    # Add '- role: worker' for each further node. They are named node-1, node-2 and so on.
    - role: control-plane

# The stand-in CCM answers to this --cloud-provider, and takes the token from <PROVIDER>_TOKEN.
cloud:
  provider: example
  token: example-token

# Name each image that your manifests use. A stand-in runs under that name, and any other is not found.
images:
  - {name: "ccm-repro.test/example/cloud-controller-manager:v1.0.0", program: ccm}

# These steps run in order, on nodes that still have the cloud's taint. Files have to be in this folder.
install:
  - apply: ccm.yaml

# Each fault is reproduced, diagnosed and fixed in turn. 'repro explain' lists the causes.
# Delete this section to assert that your manifests bootstrap, and that no cause is ever found.
faults:
  - cause: missing-toleration
    # What the broken cluster has to show before it is diagnosed.
    symptom:
      - event: {of: Deployment kube-system/cloud-controller-manager, reason: FailedScheduling}
      - taintedNodes: 1

# Every node has to be initialised, and every workload Ready.
recovery:
  summary: The cloud's taint is tolerated.
  # The workload that has to stay up.
  controller: Deployment kube-system/cloud-controller-manager
  # Anything else that has to hold.
  checks:
    - field: {of: Node node-1, path: "{.spec.providerID}", matches: "example://.+"}
