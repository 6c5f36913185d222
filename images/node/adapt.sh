#!/bin/bash
# Fits the node to its host at each start, and then runs kind's entrypoint.
set -eu

# The flag goes first, so that a scenario's wins, and into a file that no saved control plane carries to another host.
kubelet_flag() {
  local unit=/etc/systemd/system/kubelet.service.d/10-kubeadm.conf
  grep -qF -- "$1" $unit || sed -i "s|^ExecStart=/usr/bin/kubelet|& $1|" $unit
}

# With cgroup v1, going through systemd for each container costs a tenth of a scenario's CPU time.
if [ ! -f /sys/fs/cgroup/cgroup.controllers ]; then
  sed -i 's/SystemdCgroup = true/SystemdCgroup = false/' /etc/containerd/config.toml
  kubelet_flag --cgroup-driver=cgroupfs
fi

# A kubelet that may not lower its OOM score sleeps and tries again, at each start.
(echo -999 >/proc/self/oom_score_adj) 2>/dev/null || kubelet_flag "--oom-score-adj=$(</proc/self/oom_score_adj)"

exec /usr/local/bin/entrypoint "$@"
