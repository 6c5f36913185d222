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
	"github.com/ccm-repro/ccm-repro/images/ccm/lenient"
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
	d.fault.Inputs.RegistryMirror = true
	d.expectEvent("Failed", "exec")
	d.noteSimulated("Its command is %s, which the image does not have.", broken.Command[0])
	return nil
}

func refusedContainer(d *draft) error {
	d.subject.container().SecurityContext = &corev1.SecurityContext{RunAsNonRoot: new(true)}
	d.expectEvent("Failed", "runAsNonRoot")
	if d.evidenceHas("runAsNonRoot") {
		d.noteFaithful("The kubelet refuses its container, which has runAsNonRoot.")
	} else {
		d.noteSimulated("The kubelet refuses its container for runAsNonRoot, in place of the real reason.")
	}
	return nil
}

func nodeWithoutAddress(d *draft) error {
	d.node().KubeletArgs = map[string]string{"node-ip": ""}
	hostIP := &corev1.EnvVarSource{FieldRef: &corev1.ObjectFieldSelector{FieldPath: "status.hostIP"}}
	d.editBoth(func(w *workload) {
		w.container().Env = append(w.container().Env, corev1.EnvVar{Name: "REPLAY_HOST_IP", ValueFrom: hostIP})
	})
	d.fixWith(
		`address=$(ip -4 -json address show dev eth0 | jq --raw-output '.[0].addr_info[0].local')`,
		`sed --in-place "s/ARGS=\"/&--node-ip=$address /" `+kubeletFlagsFile,
		// The kubelet does not add to the addresses of a registered node.
		"systemctl stop kubelet",
		"kubectl patch node "+firstNode.Name+` --subresource=status --type=merge --patch '{"status": {"addresses": null}}'`,
		"systemctl start kubelet",
	)
	d.expectEvent("Failed", "host IP unknown")
	d.noteSimulated("The kubelet has no --node-ip, and a made-up variable asks for status.hostIP, in place of whatever needed the address.")
	return nil
}

func rejectedValue(d *draft) error {
	flag := d.Cause.Detail.Flag
	value, isGiven := podflags.Value(d.subject.container(), flag)
	switch {
	case flag == "":
		return errors.New("its log does not name the flag")
	case !isGiven:
		return fmt.Errorf("--%s is not in its pod spec", flag)
	case flag == lenient.LockFlag && value == "leases":
		return errors.New("the stand-in's library accepts a lock of the kind leases")
	}
	d.image().Rejects = []string{flag + lenient.AnyValue}
	d.fixed.dropFlag(flag)
	if flag != lenient.LockFlag {
		d.expectLog("invalid argument")
		d.noteSimulated("The stand-in's parser refuses any value of --%s, in words of its own.", flag)
		return nil
	}
	// The library looks at the kind of lock only if it needs one.
	d.editBoth(func(w *workload) { w.setFlag("leader-elect", "true") })
	d.expectLog("resourceLock value must be")
	d.noteFaithful("The library refuses its kind of lock.")
	return nil
}

func rejectedFlag(d *draft) error {
	flag := d.Cause.Detail.Flag
	if flag == "" {
		return errors.New("its flag is miswritten, which the stand-in would put right")
	}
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
