package fromsnapshot

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podflags"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/profile"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

func wrongEntrypoint(d *draft) error {
	const program = "/replay/controller"
	d.image().Command = program
	fixed := d.fixed.container()
	fixed.Args = podflags.Arguments(fixed)
	fixed.Command = []string{program}

	broken := d.subject.container()
	if len(broken.Command) == 0 || broken.Command[0] == program {
		broken.Command = []string{"/not-the-controller"}
	}
	d.expectEvent("Failed", "exec")
	d.noteSimulated("Its command is %s, which the image does not have.", broken.Command[0])
	return nil
}

func rejectedFlag(d *draft) error {
	flag := d.Cause.Detail.Flag
	if len(podflags.Values(d.subject.container(), flag)) == 0 {
		return fmt.Errorf("--%s is not in its pod spec", flag)
	}
	d.image().Rejects = []string{flag}
	d.expectLog("unknown flag")
	d.noteFaithful("The stand-in has no flag --%s, and its parser refuses that.", flag)
	return nil
}

func rejectedGate(d *draft) error {
	gate := d.Cause.Detail.FeatureGate
	given := podflags.Gates(d.subject.container())
	if !slices.ContainsFunc(given, func(other podflags.Gate) bool { return other.Name == gate }) {
		return fmt.Errorf("the gate %s is not in its pod spec", gate)
	}
	d.image().Rejects = []string{gate}
	d.expectLog("feature gate")
	d.noteFaithful("The stand-in's parser refuses the gate %s.", gate)
	return nil
}

func rejectedProvider(d *draft) error {
	rejected := cmp.Or(d.Cause.Detail.Provider, "unknown")
	if d.subject.role == workloads.MachineController {
		d.subject.setFlag("cloud", rejected)
	} else {
		d.subject.setFlag("cloud-provider", rejected)
		d.image().Rejects = []string{"cloud-provider"}
		d.scenario.Cloud.Provider = "replayed"
	}
	d.fault.Inputs.Provider = d.scenario.Cloud.Provider
	// One stand-in writes "Cloud", and the other "cloud".
	d.expectLog("loud provider")
	d.noteFaithful("It is given the provider %q, which it does not know.", rejected)
	return nil
}

func takenPort(d *draft) error {
	port := podflags.SecurePort(d.subject.container())
	if !isFreeOnKind(port) {
		port = podflags.DefaultSecurePort
	}
	d.editBoth(func(w *workload) {
		w.spec.HostNetwork = true
		w.setFlag("secure-port", port)
	})
	d.breakWith("systemd-run --unit=holder --socket-property=ListenStream=" + port + " sleep infinity")
	d.fixWith("systemctl stop holder.socket")
	d.expectLog("address already in use")
	d.noteSimulated("A socket on the node holds its secure port, %s.", port)
	return nil
}

// isFreeOnKind is true for the number of a port that kind's own control plane does not use.
func isFreeOnKind(port string) bool {
	number, err := strconv.ParseUint(port, 10, 16)
	if err != nil || number == 0 {
		return false
	}
	kubeadm, _ := profile.Named(profile.Default) // It is built in.
	return kubeadm.Nodes[0].Ports[int32(number)] == ""
}

func httpProbeOfSecurePort(d *draft) error {
	probes := diagnose.HTTPProbesOfSecurePort(d.original.MainContainer())
	if len(probes) == 0 {
		return errors.New("its probe asks for something that only the real program would serve")
	}
	request := &corev1.HTTPGetAction{Path: "/healthz", Port: probes[0].Port}
	d.subject.container().ReadinessProbe = &corev1.Probe{PeriodSeconds: 2, ProbeHandler: corev1.ProbeHandler{HTTPGet: request}}
	d.subject.dropFlag("bind-address")
	d.nodeLosesTaint = true
	d.expectEvent("Unhealthy", "statuscode: 400")
	d.noteSimulated("Its HTTP probe of the HTTPS port is a readiness probe here, every 2 s.")
	return nil
}
