# This has every field that version 1 of the format began with. Users have such files, so never edit it.
apiVersion: ccm-repro/v1
summary: It hangs.
source: https://example.test/issues/1
hypothesis: true
differences: [It has fewer nodes.]
cluster:
  cloudProvider: external
  cni: none
  nodes:
    - role: control-plane
      bare: true
      labels: {tier: front}
      taints: [{key: dedicated, value: front, effect: NoSchedule}]
      kubeletArgs: {node-ip: ""}
      files: {/etc/zork/token: token}
    - role: worker
cloud: {provider: zork, token: example-token, refusedSignIns: 2, signInDelay: 3s}
images:
  - name: example.test/ccm:v1
    program: ccm
    command: /bin/zork
    architecture: s390x
    featureGates: [Fast]
    routes: true
    endpoint: http://192.0.2.10:7480
    lenient: true
    rejects: [port]
  - {name: "example.test/cni:v1", program: cni}
  - {name: "example.test/job:v1", program: job}
  - {name: "example.test/machines:v1", program: machine-controller}
  - {name: "example.test/shop:v1", program: workload}
install:
  - apply: ccm.yaml
  - {run: hostname, nodes: [node-2]}
  - await: {taintedNodes: 2}
installer: {run: echo done, prints: done, awaits: Deployment kube-system/ccm}
faults:
  - cause: host-file-missing
    symptom:
      - pendingPods: 1
      - event: {of: Deployment kube-system/ccm, reason: FailedMount, contains: hostPath}
      - log: {of: Deployment kube-system/ccm, contains: no such file}
      - field: {of: Lease kube-system/ccm, apiVersion: coordination.k8s.io/v1, path: "{.spec.holderIdentity}", matches: ".+"}
      - pod: {of: Deployment kube-system/ccm, path: "{.status.phase}", matches: Pending}
    inputs: {cloudConfig: token, hostPath: /etc/zork/token, image: "example.test/ccm:v2", provider: zork, registryMirror: true}
    manual:
      - run: kubectl get pods
recovery:
  summary: It works.
  controller: Deployment kube-system/ccm
  checks:
    - cloud: {path: "{.routes.node-1}", matches: ".+"}
