package podflags_test

import (
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podflags"
)

func TestValue(t *testing.T) {
	env := []corev1.EnvVar{{Name: "A", Value: "zork"}, {Name: "B", Value: "$(A)2"}}
	for want, container := range map[string]corev1.Container{
		"joined": {Args: []string{"--cloud-provider=joined"}},
		"apart":  {Command: []string{"ccm", "--cloud-provider"}, Args: []string{"apart"}},
		"last":   {Args: []string{"--cloud-provider=first", "--cloud_provider=last"}},
		"zork2":  {Args: []string{"--cloud-provider=$(B)"}, Env: env},
		"$(A)":   {Args: []string{"--cloud-provider=$$(A)"}, Env: env},
		"script": {Command: []string{"/bin/sh", "-c", "exec ccm \\\n --cloud-provider='script' -v 2"}},
		"":       {Args: []string{"--cloud-provider-gce-lb-src-cidrs=x", "cloud-provider=y"}},
	} {
		if got, _ := podflags.Value(&container, "cloud-provider"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestEditLeavesAScriptAlone(t *testing.T) {
	container := corev1.Container{Command: []string{"sh", "-c"}, Args: []string{"ccm", "--port=0"}}
	if podflags.Edit(&container, "port", func(string) (string, bool) { return "", false }) || len(container.Args) != 2 {
		t.Errorf("it became %q", container.Args)
	}
}
