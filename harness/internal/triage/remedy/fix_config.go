package remedy

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/yaml"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
)

// correctedKey is the one key of a Secret that holds a corrected setting.
const correctedKey = "value"

// replaceConfig has the pod take one file or variable from a new Secret. What held the old value is left as it is.
func replaceConfig(ctx context.Context, e *edit) error {
	if e.inputs.CloudConfig == nil {
		return missingInput("--cloud-config FILE")
	}
	setting, err := e.chooseSetting(ctx)
	if err != nil {
		return err
	}
	value, err := valueFor(setting, e.inputs.CloudConfig)
	if err != nil {
		return err
	}
	if e.hasValue(ctx, setting, value) {
		return fmt.Errorf("%s has this content already; if it got it after the pods started, delete them", setting)
	}
	secret, err := e.unusedSecretName(ctx)
	if err != nil {
		return err
	}
	if err := e.takeFromSecret(setting, secret.Name); err != nil {
		return err
	}
	e.summary = fmt.Sprintf("Take %s from the new %s", setting, secret)
	return e.addKey(ctx, secret, correctedKey, value)
}

// chooseSetting returns the setting that the operator names, or else the one that the evidence leaves.
func (e *edit) chooseSetting(ctx context.Context) (cause.Setting, error) {
	named := e.inputs.Setting
	if named == "" && e.cause.Detail.Setting != "" {
		return cause.Setting{Name: e.cause.Detail.Setting}, nil
	}
	candidates := e.candidateSettings(ctx)
	isNamed := func(candidate cause.Setting) bool { return allowsName(candidate, named) }
	switch {
	case named != "" && slices.ContainsFunc(candidates, isNamed):
		return cause.Setting{Name: named}, nil
	case named != "":
		return cause.Setting{}, fmt.Errorf("--setting has to be %s, and is %q", cause.ListSettings(candidates), named)
	case len(candidates) == 1 && candidates[0].KeysOf.Name == "":
		return candidates[0], nil
	}
	return cause.Setting{}, fmt.Errorf("nothing shows which setting is wrong, so name it with --setting: %s",
		cause.ListSettings(candidates))
}

// candidateSettings spells out the settings that are keys of an object, where the user may read that.
func (e *edit) candidateSettings(ctx context.Context) []cause.Setting {
	var candidates []cause.Setting
	for _, setting := range e.cause.Detail.Settings {
		keys := slices.Sorted(maps.Keys(e.dataOf(ctx, setting.KeysOf)))
		if len(keys) == 0 {
			candidates = append(candidates, setting)
		}
		for _, key := range keys {
			candidate := cause.Setting{Name: setting.Name + key}
			if !slices.Contains(candidates, candidate) {
				candidates = append(candidates, candidate)
			}
		}
	}
	return candidates
}

func allowsName(candidate cause.Setting, name string) bool {
	if candidate.KeysOf.Name == "" {
		return name == candidate.Name
	}
	key, hasPrefix := strings.CutPrefix(name, candidate.Name)
	return hasPrefix && len(validation.IsConfigMapKey(key)) == 0
}

// dataOf returns nil for a Secret or ConfigMap that cannot be read. The fix needs nothing of the old value.
func (e *edit) dataOf(ctx context.Context, ref object.Ref) map[string][]byte {
	if ref.Name == "" {
		return nil
	}
	config, err := e.client.Get(ctx, ref)
	if err != nil {
		return nil
	}
	return kube.Data(config)
}

// valueFor refuses content that is plainly not meant for the setting.
func valueFor(setting cause.Setting, content []byte) ([]byte, error) {
	var manifest metav1.TypeMeta
	isObject := yaml.Unmarshal(content, &manifest) == nil && manifest.APIVersion == "v1"
	if isObject && (manifest.Kind == object.Secret || manifest.Kind == object.ConfigMap) {
		return nil, fmt.Errorf("--cloud-config is the manifest of a %s; give only the content of %s", manifest.Kind, setting)
	}
	if setting.IsFile() {
		return content, nil
	}
	value := bytes.TrimRight(content, "\r\n") // A file's last newline would end up inside a token.
	isText := len(value) > 0 && utf8.Valid(value) && !bytes.ContainsRune(value, 0)
	isOneValue := !bytes.ContainsRune(value, '\n') || json.Valid(value) || bytes.HasPrefix(value, []byte("-----BEGIN "))
	if !isText || !isOneValue || bytes.Contains(value, []byte(setting.Name+"=")) {
		return nil, fmt.Errorf("%s is a variable, so --cloud-config has to hold its value and nothing else", setting)
	}
	return value, nil
}

// unusedSecretName numbers the Secrets, so that each try leaves those of the earlier ones alone.
func (e *edit) unusedSecretName(ctx context.Context) (object.Ref, error) {
	const mostTries = 100
	for number := 1; number <= mostTries; number++ {
		name := correctedName(e.workload.GetName(), fmt.Sprint(number))
		ref := object.Ref{Kind: object.Secret, Namespace: e.workload.GetNamespace(), Name: name}
		existing, err := getOrNil(ctx, e.client, ref)
		if existing == nil {
			return ref, err
		}
	}
	return object.Ref{}, errors.New("too many Secrets of earlier tries are left; delete those that no pod uses")
}

func correctedName(workload, number string) string {
	const longestStem = 200
	return strings.TrimRight(workload[:min(len(workload), longestStem)], "-.") + "-corrected-" + number
}

// previewReplaceConfig makes the workload's change, where the evidence has chosen the setting.
func (e *edit) previewReplaceConfig() error {
	if e.cause.Detail.Setting == "" {
		e.awaitsInput = true
		return nil
	}
	return e.takeFromSecret(cause.Setting{Name: e.cause.Detail.Setting}, correctedName(e.workload.GetName(), "<NUMBER>"))
}

func (e *edit) takeFromSecret(setting cause.Setting, secret string) error {
	if setting.IsFile() {
		e.takeFileFromSecret(path.Clean(setting.Name), secret)
		return nil
	}
	selector := &corev1.SecretKeySelector{Key: correctedKey}
	selector.Name = secret
	corrected := corev1.EnvVar{Name: setting.Name, ValueFrom: &corev1.EnvVarSource{SecretKeyRef: selector}}

	container := e.container()
	isSetting := func(variable corev1.EnvVar) bool { return variable.Name == setting.Name }
	i := slices.IndexFunc(container.Env, isSetting)
	switch {
	case i < 0: // It wins over envFrom, and comes first so that other variables can refer to it.
		container.Env = slices.Insert(container.Env, 0, corrected)
	case slices.ContainsFunc(container.Env[i+1:], isSetting):
		return fmt.Errorf("the container sets %s twice, which a patch cannot tell apart; remove one first", setting)
	default:
		container.Env[i] = corrected
	}
	return nil
}

// hasValue reports whether the next pod is seen to get this value without any fix.
func (e *edit) hasValue(ctx context.Context, setting cause.Setting, value []byte) bool {
	if setting.IsFile() {
		return bytes.Equal(e.contentOfFile(ctx, setting.Name), value)
	}
	for _, variable := range e.container().Env {
		switch from := variable.ValueFrom; {
		case variable.Name != setting.Name:
		case from == nil:
			return variable.Value == string(value)
		case from.SecretKeyRef != nil:
			secret := object.Ref{Kind: object.Secret, Namespace: e.workload.GetNamespace(), Name: from.SecretKeyRef.Name}
			return bytes.Equal(e.dataOf(ctx, secret)[from.SecretKeyRef.Key], value)
		}
	}
	return false
}
