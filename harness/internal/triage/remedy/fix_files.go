package remedy

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"unicode/utf8"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/utils/ptr"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
)

const cloudConfigKey = "cloud-config"

func (e *edit) hostVolume() (*corev1.Volume, error) {
	for i, volume := range e.spec.Volumes {
		if volume.HostPath != nil && path.Clean(volume.HostPath.Path) == path.Clean(e.cause.Detail.HostPath) {
			return &e.spec.Volumes[i], nil
		}
	}
	return nil, fmt.Errorf("no volume mounts %s", e.cause.Detail.HostPath)
}

func repointMount(_ context.Context, e *edit) error {
	switch to := e.inputs.HostPath; {
	case to == "":
		return needs("--host-path PATH")
	case !path.IsAbs(to):
		return fmt.Errorf("--host-path has to start with /, and is %q", to)
	}
	volume, err := e.hostVolume()
	if err == nil {
		volume.HostPath.Path, e.summary = e.inputs.HostPath, "Point the mount at "+e.inputs.HostPath
	}
	return err
}

// The Kubernetes API cannot write to a node, and a Secret serves every node that the pod may land on.
func supplyFile(ctx context.Context, e *edit) error {
	if e.inputs.CloudConfig == nil {
		return needs("--cloud-config FILE")
	}
	secret, err := e.mountFromSecret()
	if err != nil {
		return err
	}
	return e.addKey(ctx, secret, cloudConfigKey, e.inputs.CloudConfig)
}

func (e *edit) mountFromSecret() (object.Ref, error) {
	volume, err := e.hostVolume()
	if err != nil {
		return object.Ref{}, err
	}
	secret := object.Ref{Kind: object.Secret, Namespace: e.workload.GetNamespace(), Name: e.workload.GetName() + "-" + volume.Name}
	volume.VolumeSource = corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: secret.Name}}
	for _, container := range slices.Concat(e.spec.InitContainers, e.spec.Containers) {
		for i, mount := range container.VolumeMounts {
			if mount.Name == volume.Name {
				container.VolumeMounts[i].SubPath = cloudConfigKey
			}
		}
	}
	e.summary = "Mount the file from " + secret.String()
	return secret, nil
}

func supplyConfig(ctx context.Context, e *edit) error {
	content, detail := e.inputs.CloudConfig, e.cause.Detail
	if content == nil {
		return needs("--cloud-config FILE")
	}
	// A file's last newline would end up inside a token.
	if slices.ContainsFunc(e.container().Env, func(variable corev1.EnvVar) bool {
		from := ptr.Deref(variable.ValueFrom, corev1.EnvVarSource{})
		return (from.SecretKeyRef != nil && from.SecretKeyRef.Key == detail.Key) || (from.ConfigMapKeyRef != nil && from.ConfigMapKeyRef.Key == detail.Key)
	}) {
		content = bytes.TrimRight(content, "\r\n")
	}
	return e.addKey(ctx, detail.Config, detail.Key, content)
}

// addKey creates a Secret or ConfigMap, or adds to one. It never overwrites a value.
func (e *edit) addKey(ctx context.Context, ref object.Ref, key string, content []byte) error {
	before, err := e.client.Get(ctx, ref)
	after := clone(before)
	if apierrors.IsNotFound(err) {
		before = nil
		after.SetNamespace(ref.Namespace)
		after.SetName(ref.Name)
	} else if err != nil {
		return err
	}
	if old, has := kube.Data(after)[key]; has && bytes.Equal(old, content) {
		return nil
	} else if has {
		return fmt.Errorf("%s already has another value for %s; delete that key if it is wrong", ref, key)
	}
	switch o := after.(type) {
	case *corev1.Secret:
		o.Data = withEntry(o.Data, key, content)
	case *corev1.ConfigMap:
		if utf8.Valid(content) {
			o.Data = withEntry(o.Data, key, string(content))
		} else {
			o.BinaryData = withEntry(o.BinaryData, key, content)
		}
	}
	change, err := newChange(ref, before, after)
	e.others = append(e.others, change)
	return err
}

func withEntry[V any](entries map[string]V, key string, value V) map[string]V {
	all := map[string]V{key: value}
	maps.Copy(all, entries)
	return all
}
