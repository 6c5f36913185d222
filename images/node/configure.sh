# shellcheck shell=bash
# Turns a Debian system that holds kind's files into a kind node. Runs inside that system.
kubernetes=$1

chmod 755 /usr/local/bin/* /kind/bin/*
mkdir -p /etc/kubernetes/manifests /etc/cni/net.d /opt/cni/bin
echo "v$kubernetes" >/kind/version

# Only the kubelet and containerd start: nothing that touches the host's devices.
rm -f /etc/systemd/system/*.wants/* /usr/lib/systemd/system/{multi-user,local-fs,basic}.target.wants/* \
  /usr/lib/systemd/system/sockets.target.wants/*{udev,initctl}* \
  /usr/lib/systemd/system/sysinit.target.wants/systemd-tmpfiles-setup*
echo ReadKMsg=no >>/etc/systemd/journald.conf
ln -sf /usr/lib/systemd/systemd /sbin/init
systemctl enable kubelet.service containerd.service undo-mount-hacks.service
systemctl mask systemd-binfmt.service
# These redo at each first boot what installing the packages has done.
systemctl mask ldconfig.service systemd-journal-catalog-update.service systemd-sysusers.service

# Programs go where kind's units and the official image have them.
mv /usr/lib/cni/{host-local,loopback,portmap,ptp} /opt/cni/bin/
rm -r /usr/lib/cni
ln -s /opt/cni/bin /usr/lib/cni # Debian's containerd looks here.

# Without CAP_SYS_RESOURCE, containerd may neither lower an OOM score nor raise a limit.
sed -i 's/restrict_oom_score_adj = false/restrict_oom_score_adj = true/' /etc/containerd/config.toml
# kind's hook shows pods the node's made-up product id.
ctr oci spec |
  jq 'del(.process.rlimits) | .hooks.createContainer = [{path: "/kind/bin/mount-product-files.sh"}]' >/etc/containerd/cri-base.json

# These name the building machine's mirrors, proxy and resolver.
rm -r /etc/apt
: >/etc/resolv.conf
: >/etc/hostname
