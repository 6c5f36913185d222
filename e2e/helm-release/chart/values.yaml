token: ""
image:
  repository: ccm-repro.test/example/cloud-controller-manager
  tag: ""
flags:
  cloud-provider: example
  leader-elect: "false"
  port: "0"
extraArgs: []
tolerations: []
