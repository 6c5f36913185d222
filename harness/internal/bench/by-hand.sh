# shellcheck shell=bash
# The Harvester scenario with kind and kubectl alone, as tightly as a person would script it. It gets the
# same tuning of the control plane and of CoreDNS as the harness. Its folder has what was made beforehand.
set -euo pipefail
engine=$1 cluster=by-hand-$$
export KUBECONFIG=$PWD/kubeconfig KIND_EXPERIMENTAL_PROVIDER=$engine
node=$cluster-control-plane
trap 'kind delete cluster --name "$cluster"' EXIT

kind create cluster --name "$cluster" --config kind.yaml
kind load image-archive --name "$cluster" images.tar &
loading=$!
# shellcheck disable=SC2016 # The node's shell expands it.
"$engine" exec --interactive "$node" bash -ec 'cat >/opt/cloud; chmod +x /opt/cloud
  printf "{\"provider\": \"harvester\", \"token\": \"example-harvester-token\", \"instances\": {\"node-1\": \"%s\"}}" "$(hostname -I | cut -d" " -f1)" >/opt/cloud.json
  systemd-run /opt/cloud --config=/opt/cloud.json --api=127.0.0.1:7480 --dns=127.0.0.1:5353 --control=127.0.0.1:7500' <cloud
kubectl -n kube-system patch deployment/coredns --patch '{"spec": {"replicas": 1, "strategy": {"type": "Recreate", "rollingUpdate": null},
  "template": {"spec": {"containers": [{"name": "coredns", "readinessProbe": {"periodSeconds": 1}}]}}}}'
wait $loading
kubectl apply --filename manifests

until kubectl -n kube-system get events --field-selector reason=FailedMount | grep 'hostPath type check failed'; do sleep 0.2; done

"$engine" exec "$node" sh -c 'echo "{token: example-harvester-token, endpoint: \"http://127.0.0.1:7480\"}" >/etc/kubernetes/cloud-config'
kubectl -n kube-system delete pods --selector app.kubernetes.io/name=harvester-cloud-provider --wait=false

kubectl wait node/node-1 --for=jsonpath='{.spec.providerID}' --timeout=3m
kubectl wait deployments --all --all-namespaces --for=condition=Available --timeout=3m
kubectl wait jobs --all --all-namespaces --for=condition=Complete --timeout=3m
