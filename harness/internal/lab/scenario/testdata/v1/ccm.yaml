apiVersion: v1
kind: ServiceAccount
metadata: {name: ccm, namespace: kube-system}
