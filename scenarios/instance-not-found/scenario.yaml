apiVersion: ccm-repro/v1
summary: The cloud has no instance by the node's name.
source: https://github.com/hetznercloud/hcloud-cloud-controller-manager/issues/268

cloud:
  provider: example
  token: example-token

images:
  - {name: "ccm-repro.test/example/cloud-controller-manager:v1.0.0", program: ccm}

install:
  - run: |
      curl --fail --silent --show-error --noproxy "*" --header "Authorization: Bearer example-token" http://api.cloud.test:7480/v1/instances/node-1 \
        --request PATCH --data '{"name": "server-1"}'
  - apply: ccm.yaml

faults:
  - cause: instance-not-found
    symptom:
      - log: {of: Deployment kube-system/cloud-controller-manager, contains: "instance not found"}
      - taintedNodes: 1
    manual:
      - run: |
          curl --fail --silent --show-error --noproxy "*" --header "Authorization: Bearer example-token" http://api.cloud.test:7480/v1/instances/server-1 \
            --request PATCH --data '{"name": "node-1"}'
          kubectl -n kube-system delete pods --selector app=cloud-controller-manager --wait=false

recovery:
  summary: The instance is given the node's name by hand.
  controller: Deployment kube-system/cloud-controller-manager
