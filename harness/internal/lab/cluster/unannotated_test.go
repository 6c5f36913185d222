package cluster

import "testing"

func TestANodeWithoutAnnotationsCanBeMarked(t *testing.T) {
	defer func() {
		if problem := recover(); problem != nil {
			t.Error(problem)
		}
	}()
	const socket = "kubeadm.alpha.kubernetes.io/cri-socket"
	was, node := registered(), registered()
	was.Annotations[socket], node.Annotations = "unix:///run/cri", nil
	if markAs(was, node); node.Annotations[socket] == "" {
		t.Errorf("got %v", node.Annotations)
	}
}
