#!/bin/bash
# Fits the node to its host at each start, and then runs kind's entrypoint.
set -eu

# The flag goes first on the command line, so that a scenario's flag overrides it. It is written to the unit
# file because a saved control plane, which may be restored on another host, does not include that file.
kubelet_flag() {
  local unit=/etc/systemd/system/kubelet.service.d/10-kubeadm.conf
  grep -qF -- "$1" $unit || sed -i "s|^ExecStart=/usr/bin/kubelet|& $1|" $unit
}

# Makes the node faster, at the price of differing from the official image.
tune() {
  # With cgroup v1, going through systemd for each container costs a tenth of a scenario's CPU time.
  if [ ! -f /sys/fs/cgroup/cgroup.controllers ]; then
    sed -i 's/SystemdCgroup = true/SystemdCgroup = false/' /etc/containerd/config.toml
    kubelet_flag --cgroup-driver=cgroupfs
  fi

  # kind's hook slows the start of each container.
  local spec
  spec=$(jq 'del(.hooks)' /etc/containerd/cri-base.json)
  echo "$spec" >/etc/containerd/cri-base.json

  # The CNI plugins inherit both, and runc inherits GOGC. They end too soon to gain from more threads, or from collecting garbage.
  mkdir -p /etc/systemd/system/containerd.service.d
  printf '[Service]\nEnvironment=GOMAXPROCS=1 GOGC=400\n' >/etc/systemd/system/containerd.service.d/go.conf

  # A kubelet that may not lower its OOM score sleeps and tries again, at each start.
  (echo -999 >/proc/self/oom_score_adj) 2>/dev/null || kubelet_flag "--oom-score-adj=$(</proc/self/oom_score_adj)"
}

[ -n "${CCM_REPRO_UNTUNED:-}" ] || tune

exec /usr/local/bin/entrypoint "$@"
