package fromsnapshot

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"al.essio.dev/pkg/shellescape"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/kube/object"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podflags"
	"github.com/ccm-repro/ccm-repro/harness/internal/kube/podrefs"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario"
	"github.com/ccm-repro/ccm-repro/harness/internal/lab/scenario/frommanifests"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/check/profile"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/workloads"
)

func missingFile(d *draft) error {
	missing, kind := inScratch(d.Cause.Detail.HostPath), corev1.HostPathFile
	mend := "mkdir -p " + shellescape.Quote(path.Dir(missing)) + "; echo " + frommanifests.Placeholder + " >" + shellescape.Quote(missing)
	if strings.Contains(d.Cause.Summary, " is not a directory") {
		kind, mend = corev1.HostPathDirectory, "mkdir -p "+shellescape.Quote(missing)
	}
	for _, file := range slices.Sorted(maps.Keys(d.node().Files)) {
		if strings.HasPrefix(file, missing+"/") {
			mend += "; install -D /dev/null " + shellescape.Quote(file)
		}
		if strings.HasPrefix(file+"/", missing+"/") {
			delete(d.node().Files, file)
		}
	}
	d.script("", mend)
	d.fault.Inputs.CloudConfig = d.placeholderFile()
	d.faithful("%s is not on the node.", d.Cause.Detail.HostPath)

	exact := slices.IndexFunc(d.subject.spec.Volumes, func(v corev1.Volume) bool { return v.HostPath != nil && v.HostPath.Path == missing })
	if exact < 0 && kind == corev1.HostPathFile && d.image().Program == "ccm" && d.readsAsConfig(missing) {
		d.shows(d.log("open cloud provider configuration"))
		return nil
	}
	d.both(func(w *workload) {
		if exact < 0 {
			source := corev1.VolumeSource{HostPath: &corev1.HostPathVolumeSource{Path: d.Cause.Detail.HostPath}}
			w.mount(corev1.Volume{Name: "replay", VolumeSource: source}, corev1.VolumeMount{Name: "replay", MountPath: "/replay/missing"})
		}
		for _, volume := range w.spec.Volumes {
			if volume.HostPath != nil && volume.HostPath.Path == missing {
				volume.HostPath.Type = &kind
			}
		}
	})
	if !d.evidenceHas("hostPath type check") {
		d.simulated("The kubelet's check of the mount finds that, in place of the real program.")
	}
	d.shows(d.event("FailedMount", "hostPath type check failed"))
	return nil
}

// readsAsConfig reports whether --cloud-config leads to a file on the node.
func (d *draft) readsAsConfig(file string) bool {
	config, _ := podflags.Value(d.subject.container(), "cloud-config")
	name, inside := podrefs.MountOf(d.subject.container(), config)
	holder := d.subject.volume(name)
	return holder != nil && holder.HostPath != nil && path.Join(holder.HostPath.Path, inside) == file
}

func (d *draft) needsCCM() error {
	if d.image().Program != "ccm" {
		return errors.New("only the real program reads that file")
	}
	return nil
}

func missingConfig(d *draft) error {
	config, key := d.Cause.Detail.Config, d.Cause.Detail.Key
	gaps := podrefs.Set{}.Config(config.Namespace, &d.subject.spec)
	i := slices.IndexFunc(gaps, func(gap podrefs.Gap) bool { return gap.Object == config })
	if i < 0 {
		return fmt.Errorf("the controller's own container does not use %s", cmp.Or(config.String(), "that object"))
	}
	gap, lacksKey := gaps[i], !d.evidenceHas("not found")
	if lacksKey && !slices.Contains(gap.Keys, key) {
		return fmt.Errorf("only the real program reads the key %s", key)
	}
	whole := frommanifests.Placeholders{Held: podrefs.Set{}}
	whole.Fill(gap)
	d.withheld = append(d.withheld, whole.Objects...)
	if lacksKey {
		d.placeholders.Fill(podrefs.Gap{Object: config, Keys: slices.DeleteFunc(slices.Clone(gap.Keys), func(other string) bool { return other == key })})
		d.faithful("%s has no key %s.", config, key)
	} else {
		d.faithful("%s does not exist.", config)
	}
	// Held whole, it gets no further placeholder.
	d.placeholders.Held[config] = whole.Objects[0]
	if d.fault.Inputs.CloudConfig = d.placeholderFile(); !lacksKey && len(gap.Keys) > 1 {
		d.fault.Inputs.CloudConfig = ""
	}
	switch {
	case d.evidenceHas("MountVolume"):
		d.shows(d.event("FailedMount", ""))
	case d.evidenceHas("no such file") || d.evidenceHas("Err:0x2"):
		d.shows(d.log("open cloud provider configuration"))
		return d.needsCCM()
	default:
		d.shows(d.event("Failed", config.Name))
	}
	return nil
}

// soundImage serves the subject's stand-in under the name that the operator then supplies.
func (d *draft) soundImage() {
	sound := *d.image()
	sound.Name = "ccm-repro.test/replay/" + path.Base(sound.Path()) + "-mended"
	d.cast.Images, d.fault.Inputs.Image, d.mended.container().Image = append(d.cast.Images, sound), sound.Name, sound.Name
}

func absentImage(d *draft) error {
	d.soundImage()
	absent := d.image().Name
	d.cast.Images = slices.DeleteFunc(d.cast.Images, func(image scenario.Image) bool { return image.Name == absent })
	d.shows(d.event("Failed", "not found"))
	d.faithful("The registry does not have its image.")
	return nil
}

func unreachableRegistry(d *draft) error {
	const host = "unreachable.test"
	d.soundImage()
	d.subject.container().Image = host + "/" + d.image().Path()
	d.scenario.Files["hosts.toml"] = []byte("server = \"http://" + scenario.CloudAddress + ":5000\"\n[host]\n")
	d.node().Files["/etc/containerd/certs.d/"+host+"/hosts.toml"] = "hosts.toml"
	d.shows(d.event("Failed", "connection refused"))
	d.simulated("Its image is on %s, which refuses connections.", host)
	return nil
}

func foreignImage(d *draft) error {
	d.soundImage()
	d.image().Architecture = "s390x"
	d.shows(d.event("Failed", "no match for platform"))
	d.simulated("Its image is published for s390x alone.")
	return nil
}

func wrongEntrypoint(d *draft) error {
	const program = "/replay/controller"
	d.image().Command, d.mended.container().Command, d.mended.container().Args = program, []string{program}, podflags.Arguments(d.mended.container())
	if c := d.subject.container(); len(c.Command) == 0 || c.Command[0] == program {
		c.Command = []string{"/not-the-controller"}
	}
	d.shows(d.event("Failed", "exec"))
	d.simulated("Its command is %s, which the image does not have.", d.subject.container().Command[0])
	return nil
}

func rejectedFlag(d *draft) error {
	flag := d.Cause.Detail.Flag
	if len(podflags.Values(d.subject.container(), flag)) == 0 {
		return fmt.Errorf("--%s is not in its pod spec", flag)
	}
	d.image().Rejects = []string{flag}
	d.shows(d.log("unknown flag"))
	d.faithful("The stand-in has no flag --%s, and its parser refuses that.", flag)
	return nil
}

func rejectedGate(d *draft) error {
	gate := d.Cause.Detail.FeatureGate
	if !slices.ContainsFunc(podflags.Gates(d.subject.container()), func(given podflags.Gate) bool { return given.Name == gate }) {
		return fmt.Errorf("the gate %s is not in its pod spec", gate)
	}
	d.image().Rejects = []string{gate}
	d.shows(d.log("feature gate"))
	d.faithful("The stand-in's parser refuses the gate %s.", gate)
	return nil
}

func rejectedProvider(d *draft) error {
	rejected := cmp.Or(d.Cause.Detail.Provider, "unknown")
	if d.subject.role == workloads.MachineController {
		d.subject.setFlag("cloud", rejected)
		d.fault.Inputs.Provider = d.scenario.Cloud.Provider
	} else {
		d.subject.setFlag("cloud-provider", rejected)
		d.image().Rejects, d.scenario.Cloud.Provider, d.fault.Inputs.Provider = []string{"cloud-provider"}, "replayed", "replayed"
	}
	d.shows(d.log("loud provider"))
	d.faithful("It is given the provider %q, which it does not know.", rejected)
	return nil
}

func takenPort(d *draft) error {
	port := podflags.SecurePort(d.subject.container())
	if number, err := strconv.ParseUint(port, 10, 16); err != nil || number == 0 || heldByKind(int32(number)) {
		port = podflags.DefaultSecurePort
	}
	d.both(func(w *workload) {
		w.spec.HostNetwork = true
		w.setFlag("secure-port", port)
	})
	d.script("systemd-run --unit=holder --socket-property=ListenStream="+port+" sleep infinity", "systemctl stop holder.socket")
	d.shows(d.log("address already in use"))
	d.simulated("A socket on the node holds its secure port, %s.", port)
	return nil
}

func heldByKind(port int32) bool {
	kubeadm, _ := profile.Named(profile.Default) // It is built in.
	return kubeadm.Nodes[0].Ports[port] != ""
}

func plainProbe(d *draft) error {
	plain := diagnose.PlainProbes(d.original.MainContainer())
	if len(plain) == 0 {
		return errors.New("its probe asks for something that only the real program would serve")
	}
	d.subject.container().ReadinessProbe = &corev1.Probe{
		PeriodSeconds: 2, ProbeHandler: corev1.ProbeHandler{HTTPGet: &corev1.HTTPGetAction{Path: "/healthz", Port: plain[0].Port}},
	}
	dropFlag(d.subject.container(), "bind-address")
	d.untainted = true
	d.shows(d.event("Unhealthy", "statuscode: 400"))
	d.simulated("Its HTTP probe of the HTTPS port is a readiness probe here, every 2 s.")
	return nil
}

func refusedToken(d *draft) error {
	secret := func(value string) *corev1.Secret {
		return &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: d.subject.ref.Namespace, Name: "replay-token"}, StringData: map[string]string{"token": value}}
	}
	d.both(func(w *workload) {
		w.container().Env = append(w.container().Env, corev1.EnvVar{Name: "STAND_IN_TOKEN", ValueFrom: &corev1.EnvVarSource{
			SecretKeyRef: &corev1.SecretKeySelector{LocalObjectReference: corev1.LocalObjectReference{Name: "replay-token"}, Key: "token"},
		}})
	})
	d.placeholders.Held[object.Ref{Kind: object.Secret, Namespace: d.subject.ref.Namespace, Name: "replay-token"}] = secret(token)
	d.others, d.withheld = append(d.others, secret("expired")), append(d.withheld, secret(token))
	d.shows(d.log("401 Unauthorized"))
	d.simulated("The simulated cloud refuses its token, in place of whatever the real one refused.")
	return nil
}

func deniedPermission(d *draft) error {
	d.denied = d.Cause.Detail.Resource
	if d.denied == podrefs.Leases {
		d.both(func(w *workload) { w.setFlag("leader-elect", "true") })
	}
	decisive := append(podrefs.ToInitialise(d.subject.container(), true), podrefs.AuthenticationReader)
	if !slices.ContainsFunc(decisive, func(p podrefs.Permission) bool { return p.Resource == d.denied }) || d.denied == podrefs.Nodes+"/status" {
		return fmt.Errorf("the stand-in initialises nodes without %s", d.denied)
	}
	d.shows(d.log("is forbidden: User"))
	d.faithful("RBAC does not let it use %s.", d.denied)
	return nil
}
