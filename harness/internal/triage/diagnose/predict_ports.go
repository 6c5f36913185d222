package diagnose

import (
	"fmt"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podflags"
	"github.com/ccm-repro/ccm-repro/harness/internal/lists"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

// This file compares the ports on which a controller in manifests would listen with those that the profile's nodes hold.

// A listener is a port that a controller may open.
type listener struct {
	flag, port, advice string
	// mayBeOwnProgram means that nothing shows that the controller is built on the library, which opens this port.
	mayBeOwnProgram bool
	// dependsOnVersion means that only some versions of the library open it, and the user gave none.
	dependsOnVersion bool
}

func predictPortInUse(v *view, w *workload) []*finding {
	p := v.placementOf(w)
	if p == nil || !w.Spec.HostNetwork {
		return nil
	}
	var found []*finding
	for _, l := range v.listenersOf(w) {
		if f := v.predictTakenPort(l, p.Tolerated); f != nil {
			f.detail.Field = argumentField(w, w.MainContainer(), "--"+l.flag)
			found = append(found, f)
		}
	}
	return found
}

func (v *view) listenersOf(w *workload) []listener {
	container := w.MainContainer()
	_, namesPort := podflags.Value(container, "secure-port")
	_, namesProvider := podflags.Value(container, "cloud-provider")
	knowsVersion := !v.install.Library.IsZero()
	mayBeOnLibrary := w.Role == workloads.CloudController && !podflags.OnControllerRuntime(container)

	var listeners []listener
	if namesPort || mayBeOnLibrary {
		listeners = append(listeners, listener{
			flag:            "secure-port",
			port:            podflags.SecurePort(container),
			advice:          "Give it a free --secure-port; the default is " + podflags.DefaultSecurePort + ".",
			mayBeOwnProgram: !namesPort && !namesProvider && !knowsVersion,
		})
	}
	webhooks, _ := podflags.Value(container, "webhooks")
	opensWebhookPort := v.install.Library.OpensWebhookPort(webhooks != "")
	if mayBeOnLibrary && (opensWebhookPort || !knowsVersion) {
		listeners = append(listeners, listener{
			flag:             "webhook-secure-port",
			port:             podflags.WebhookPort(container),
			advice:           "Give it a free --webhook-secure-port, or 0 if it serves no webhook.",
			dependsOnVersion: !opensWebhookPort,
		})
	}
	return listeners
}

func (v *view) predictTakenPort(l listener, nodes []*corev1.Node) *finding {
	number, err := strconv.ParseInt(l.port, 10, 32)
	if err != nil {
		return nil
	}
	holderOn := func(node *corev1.Node) string { return v.install.profileOf(node).Ports[int32(number)] }
	optionalHolderOn := func(node *corev1.Node) string { return v.install.profileOf(node).OptionalPorts[int32(number)] }
	taken := lists.Filter(nodes, func(node *corev1.Node) bool { return holderOn(node) != "" })
	mayBeTaken := lists.Find(nodes, func(node *corev1.Node) bool { return optionalHolderOn(node) != "" })

	f := &finding{fixes: []cause.Fix{manual("Use another port", l.advice)}}
	switch {
	case len(taken) > 0:
		f.summary = fmt.Sprintf("port %s is taken on the %s", l.port, v.install.profileOf(taken[0]).Role)
		f.facts = fact(v.install.Profile.Name, "%s holds that port", holderOn(taken[0]))
		f.warning = len(taken) < len(nodes) || l.mayBeOwnProgram
	case mayBeTaken != nil && !l.dependsOnVersion:
		role := v.install.profileOf(mayBeTaken).Role
		f.summary = fmt.Sprintf("port %s may be taken on the %s, by %s", l.port, role, optionalHolderOn(mayBeTaken))
		f.note = true
	default:
		return nil
	}
	if l.dependsOnVersion {
		f.summary += "; some versions of k8s.io/cloud-provider listen there, so pass --cloud-provider-version to have that checked"
		f.note = true
	}
	return f
}
