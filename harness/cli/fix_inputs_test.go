package cli_test

import (
	"os"
	"path/filepath"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
)

func TestThePlansCommandsRepeatItsInputs(t *testing.T) {
	env := newFixEnv(t)
	env.api.Log = `F0102 15:04:05.000000 1 main.go:1] Couldn't open cloud provider configuration /etc/zork.conf: ` +
		`open /etc/zork.conf: no such file or directory`
	env.api.Edit(fixedPod, func(o client.Object) {
		spec := object.PodSpec(o)
		onNode := corev1.VolumeSource{HostPath: &corev1.HostPathVolumeSource{Path: "/etc/zork.conf"}}
		spec.Volumes = []corev1.Volume{{Name: "config", VolumeSource: onNode}}
		spec.Containers[0].VolumeMounts = []corev1.VolumeMount{{Name: "config", MountPath: "/etc/zork.conf"}}
	})
	env.check(os.WriteFile(filepath.Join(env.folder, "my config"), []byte("zone: a\n"), 0o600))

	env.start("--cloud-config", "my config", "--host-path", "/srv/zork.conf", "--registry-mirror", "none").expectExit(1,
		"repro fix --apply --fix repoint-mount --cloud-config='my config' --host-path=/srv/zork.conf --registry-mirror=none --kubeconfig=")
}
