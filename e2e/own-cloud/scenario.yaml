# The worked example of docs/maintainers.md, for a cloud that repro does not emulate.
apiVersion: ccm-repro/v1
summary: Acme's controller initialises the node, over a fake of Acme's API.

cloud:
  provider: acme
  token: placeholder

images:
  - name: ccm-repro.test/acme/fake:v1
    module: {folder: fake, package: .}
  # Yours would have 'published: true' or an 'archive'.
  - name: ccm-repro.test/acme/cloud-controller-manager:v1
    module: {folder: controller, package: .}

install:
  - apply: fake.yaml
  # A controller that starts first would log an error, which could be taken for the cause.
  - await:
      log: {of: DaemonSet kube-system/acme-api, contains: serving Acme's API}
  - apply: ccm.yaml

recovery:
  summary: The controller learns the node from the fake, which learns it from the simulated cloud.
  controller: Deployment kube-system/acme-cloud-controller-manager
  # {id} is random, so a node can have it only if the controller asked the fake.
  providerID: acme:///north/{id}
