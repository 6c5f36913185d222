apiVersion: ccm-repro/v1
summary: Cloud routes are on by default, and AWS's CCM exits for want of --cluster-cidr.
source: https://github.com/kubernetes/cloud-provider-aws/issues/406

cloud:
  provider: aws
  api: aws
  token: example-access-key

images:
  - name: ccm-repro.test/provider-aws/cloud-controller-manager:v1.37.1
    module: {folder: images/providers/aws, package: k8s.io/cloud-provider-aws/cmd/aws-cloud-controller-manager}

install:
  - apply: ccm.yaml

faults:
  - cause: routes-not-configured
    # The node may get initialised before the CCM exits, so 'repro wait' is given something else to wait for.
    wait: {for: Deployment kube-system/aws-cloud-controller-manager, expect: fails-early}
    symptom:
      - log: {of: Deployment kube-system/aws-cloud-controller-manager, contains: "invalid CIDR address"}
    # The best fix would pass the pod range, but this cloud has no routes and the pod network needs none.
    fix: disable-cloud-routes

recovery:
  summary: Cloud routes are turned off, since the pod network has its own.
  controller: Deployment kube-system/aws-cloud-controller-manager
