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
	hostPath := e.inputs.HostPath
	if hostPath == "" {
		return missingInput("--host-path PATH")
	}
	if !path.IsAbs(hostPath) {
		return fmt.Errorf("--host-path has to start with /, and is %q", hostPath)
	}
	volume, err := e.hostVolume()
	if err != nil {
		return err
	}
	volume.HostPath.Path = hostPath
	e.summary = "Point the mount at " + hostPath
	return nil
}

// supplyFile mounts the file from a Secret. The Kubernetes API cannot write to a node, and a Secret serves every node.
func supplyFile(ctx context.Context, e *edit) error {
	if e.inputs.CloudConfig == nil {
		return missingInput("--cloud-config FILE")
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
	content := e.inputs.CloudConfig
	if content == nil {
		return missingInput("--cloud-config FILE")
	}
	detail := e.cause.Detail
	if readsKeyIntoEnv(e.container(), detail.Key) {
		content = bytes.TrimRight(content, "\r\n") // A file's last newline would end up inside a token.
	}
	return e.addKey(ctx, detail.Config, detail.Key, content)
}

func readsKeyIntoEnv(container *corev1.Container, key string) bool {
	return slices.ContainsFunc(container.Env, func(variable corev1.EnvVar) bool {
		source := ptr.Deref(variable.ValueFrom, corev1.EnvVarSource{})
		fromSecret := source.SecretKeyRef != nil && source.SecretKeyRef.Key == key
		fromConfigMap := source.ConfigMapKeyRef != nil && source.ConfigMapKeyRef.Key == key
		return fromSecret || fromConfigMap
	})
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
	if old, has := kube.Data(after)[key]; has {
		if bytes.Equal(old, content) {
			return nil
		}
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
	e.configChanges = append(e.configChanges, change)
	return err
}

func withEntry[V any](entries map[string]V, key string, value V) map[string]V {
	all := map[string]V{key: value}
	maps.Copy(all, entries)
	return all
}
