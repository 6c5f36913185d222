# shellcheck shell=bash
# Moves the archives in /tmp into containerd's store. Runs inside the node's system.
containerd --config /dev/null >/tmp/containerd.log 2>&1 &
trap 'tail /tmp/containerd.log >&2' ERR

until [ -S /run/containerd/containerd.sock ]; do
  kill -0 $!
  sleep 0.1
done

# Unpacked here once, the images cost no node any time. An image of one layer needs no overlay for that.
for archive in /tmp/*.tar; do
  ctr --namespace k8s.io images import --local --discard-unpacked-layers "$archive"
done
# Nothing could pull these again, so the kubelet must never collect them.
for image in $(ctr --namespace k8s.io images list --quiet); do
  ctr --namespace k8s.io images label "$image" io.cri-containerd.pinned=pinned
done
# Deleting a name is the one way to make containerd collect the packed layers now.
ctr --namespace k8s.io images tag "$image" localhost/scratch:0
ctr --namespace k8s.io images delete --sync localhost/scratch:0

kill $!
wait
rm -r /tmp/* /run/containerd

# The engine copies all of /var for each node, so the layers live outside it.
mkdir /opt/layers
for layer in /var/lib/containerd/io.containerd.snapshotter.v1.overlayfs/snapshots/*; do
  mv "$layer/fs" "/opt/layers/${layer##*/}"
  ln -s "/opt/layers/${layer##*/}" "$layer/fs"
done
