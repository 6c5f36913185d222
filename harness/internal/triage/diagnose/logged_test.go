package diagnose_test

import (
	"encoding/json"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/ccm-repro/ccm-repro/harness/internal/fixtures"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"
	"github.com/ccm-repro/ccm-repro/harness/internal/triage/snapshot"
)

const (
	syncing  = "error syncing 'node-1': failed to get instance metadata for node node-1: "
	starting = `Cloud provider could not be initialized: could not init cloud provider "nimbus": `
	timeOut  = `Get "https://api.nimbus.test/v1/servers": dial tcp 192.0.2.1:443: i/o timeout`
	klogE    = "E0304 05:06:07.000001       1 client.go:1] "
)

// runningWithLog is a cluster whose CCM runs, and whose node is still tainted.
func runningWithLog(t *testing.T, lines ...string) *snapshot.Snapshot {
	s := fixtures.Load(t, "rbac-denied.1")
	setLog(lines...)(s)
	return s
}

func crashingWithLog(t *testing.T, lines ...string) *snapshot.Snapshot {
	s := fixtures.Load(t, "unknown-flag.1")
	setLog(lines...)(s)
	ccmPod(s).Status.ContainerStatuses[0].RestartCount = 3
	return s
}

func pasted(lines ...string) *snapshot.Snapshot { return &snapshot.Snapshot{Lines: lines} }

// says checks the verdict's text for each of the words. One that begins with "!" must be absent.
func says(t *testing.T, v cause.Verdict, words ...string) {
	t.Helper()
	text, err := json.Marshal(v)
	if err != nil {
		t.Fatal(err)
	}
	for _, word := range words {
		absent, mustBeAbsent := strings.CutPrefix(word, "!")
		if strings.Contains(string(text), absent) == mustBeAbsent {
			t.Errorf("%q does not hold for %s", word, text)
		}
	}
}

func TestTheInnerErrorDecides(t *testing.T) {
	const twoLookups = "error fetching node by provider ID: malformed providerID, and error by node name: "
	for inner, want := range map[string]string{
		"the moon is in the wrong phase":     "node-initialization-failing",
		"unexpected status code: 500":        "node-initialization-failing",
		"403 Forbidden":                      "cloud-permission-denied",
		"401 Unauthorized":                   "cloud-config-invalid",
		"429 Too Many Requests":              "cloud-rate-limited",
		"found 2 servers with that name":     "instance-ambiguous",
		"the server has no private address":  "instance-has-no-address",
		timeOut:                              "cloud-api-unreachable",
		twoLookups + "instance not found":    "instance-not-found",
		twoLookups + "401 Unauthorized":      "cloud-config-invalid",
		twoLookups + "the moon is too small": "node-initialization-failing",
		"malformed providerID":               "node-initialization-failing",
	} {
		t.Run(inner, func(t *testing.T) {
			v := diagnose.Run(runningWithLog(t, syncing+inner+", requeuing"))
			expect(t, v, "broken: "+want)
			says(t, v, "!kubectl delete node")
		})
	}
}

// A provider may answer with neither an instance nor an error, and the library then logs no error either.
func TestANodeThatTheLibrarySkipsLikelyHasNoInstance(t *testing.T) {
	const skipped = "Skip sync node node-1 because cloud provided nil metadata"
	s := runningWithLog(t, skipped)
	v := diagnose.Run(s)
	expect(t, v, "broken: instance-not-found")
	says(t, v, "no instance for node-1", `"likely"`)
	expect(t, diagnose.Run(pasted("I0304 05:06:07.000001       1 node_controller.go:439] "+skipped)), "broken: instance-not-found")

	s.Nodes[0].Spec.Taints = nil
	s.Nodes[0].Spec.ProviderID = "nimbus://1"
	says(t, diagnose.Run(s), `!"id":"instance-not-found"`)
}

func TestDeletingANodeIsAdvisedOnlyWhereItHoldsAWrongProviderID(t *testing.T) {
	s := runningWithLog(t, syncing+"malformed providerID")
	s.Nodes[0].Spec.ProviderID = "other://1"
	says(t, diagnose.Run(s), "provider-id-invalid", "kubectl delete node", "--kubelet-arg=cloud-provider=external")
	says(t, diagnose.Run(pasted(syncing+`invalid providerID "k3s://node-1"`)), "provider-id-invalid", "kubectl delete node")
	says(t, diagnose.Run(pasted(syncing+"malformed providerID")), "provider-id-invalid", `"likely"`, "!kubectl delete node")
}

func TestAnErrorWithoutACauseIsQuoted(t *testing.T) {
	v := diagnose.Run(runningWithLog(t, "Error while counting sheep: password=hunter2hunter2 is too woolly"))
	expect(t, v, "converging")
	says(t, v, "too woolly", "!hunter2")

	v = diagnose.Run(runningWithLog(t, "failed to count sheep: too woolly", syncing+"instance not found"))
	expect(t, v, "broken: instance-not-found")
	if len(v.Errors) != 1 || !strings.Contains(v.Errors[0].Text, "too woolly") {
		t.Errorf("the errors are %+v", v.Errors)
	}
}

func TestACredentialInAnUnknownErrorStaysOutOfTheSummary(t *testing.T) {
	padding := strings.Repeat("word ", 18)
	v := diagnose.Run(runningWithLog(t, syncing+padding+`password="correct horse battery"`))
	expect(t, v, "broken: node-initialization-failing")
	says(t, v, "!correct", "!horse")
}

func TestAnErrorThatItSurvivedHidesNoCrash(t *testing.T) {
	const crash = "panic: runtime error: index out of range [0] with length 0"
	for name, s := range map[string]*snapshot.Snapshot{
		"in a cluster": crashingWithLog(t, klogE+timeOut, crash),
		"pasted":       pasted("the CCM's log:", klogE+timeOut, crash),
	} {
		t.Run(name, func(t *testing.T) {
			v := diagnose.Run(s)
			expect(t, v, "broken: controller-crashing")
			says(t, v, "index out of range", "i/o timeout")
		})
	}
	expect(t, diagnose.Run(crashingWithLog(t, klogE+timeOut, starting+"the moon is too small")), "broken: cloud-config-invalid")
}

func TestANilPointerMayBeAnAbsentCloudConfig(t *testing.T) {
	const nilPointer, hint = "panic: runtime error: invalid memory address or nil pointer dereference", "Some providers panic without one"
	crashingWith := func(flag, line string) cause.Verdict {
		s := crashingWithLog(t, line)
		ccmPod(s).Spec.Containers[0].Args = []string{flag}
		for _, deployment := range s.Deployments {
			deployment.Spec.Template.Spec.Containers[0].Args = []string{flag}
		}
		return diagnose.Run(s)
	}
	says(t, crashingWith("--v=2", nilPointer), hint)
	says(t, diagnose.Run(pasted("the CCM's log:", nilPointer)), hint)
	says(t, crashingWith("--cloud-config=/etc/zork", nilPointer), "A panic is a bug", "!"+hint)
	says(t, crashingWith("--v=2", "panic: runtime error: integer divide by zero"), "A panic is a bug", "!"+hint)
}

func TestAMismatchedNodeIPMayBeAnInstanceWithNoAddress(t *testing.T) {
	says(t, diagnose.Run(fixtures.Load(t, "node-ip-mismatch.1")), "node-ip-mismatch", "no address at all")
}

func TestALostLeaseIsBlamedOnWhatCameBefore(t *testing.T) {
	s := crashingWithLog(t,
		`error retrieving resource lock kube-system/ccm: Get "https://192.0.2.9:6443/apis/x": dial tcp 192.0.2.9:6443: i/o timeout`,
		"F0304 05:06:08.000001       1 controllermanager.go:1] leaderelection lost")
	expect(t, diagnose.Run(s), "broken: kubernetes-api-unreachable")
}

func TestAPassingFailureToReachKubernetesIsNoCause(t *testing.T) {
	const refused = `unable to load configmap based request-header-client-ca-file: Get "https://10.96.0.1:443/api": ` +
		"dial tcp 10.96.0.1:443: connect: connection refused"
	expect(t, diagnose.Run(runningWithLog(t, refused, "I0304 05:06:08.000001 1 shared_informer.go:1] Caches are synced")), "converging")

	s := crashingWithLog(t, "Error: "+refused)
	expect(t, diagnose.Run(s), "broken: kubernetes-api-unreachable")
	status := &ccmPod(s).Status.ContainerStatuses[0]
	status.RestartCount = 0
	status.State = corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{ExitCode: 1}}
	expect(t, diagnose.Run(s), "converging")
}

func TestAdviceSaysWhereASettingComesFrom(t *testing.T) {
	fromSecret := &corev1.EnvVarSource{SecretKeyRef: &corev1.SecretKeySelector{
		LocalObjectReference: corev1.LocalObjectReference{Name: "nimbus"},
		Key:                  "zone",
	}}
	for want, variables := range map[string][]corev1.EnvVar{
		"NIMBUS_ZONE comes from the key zone of Secret kube-system/nimbus": {{Name: "NIMBUS_ZONE", ValueFrom: fromSecret}},
		"NIMBUS_ZONE is written out in Deployment kube-system/" + ccmName:  {{Name: "NIMBUS_ZONE", Value: "x"}},
		"does not set NIMBUS_ZONE": nil,
	} {
		s := crashingWithLog(t, starting+"bad value in env NIMBUS_ZONE")
		ccmSpec(s).Containers[0].Env = variables
		ccmPod(s).Spec.Containers[0].Env = variables
		says(t, diagnose.Run(s), "cloud-config-invalid", want)
	}
}

func TestAdviceNamesWhatToLookAt(t *testing.T) {
	const forbidden = `is forbidden: User "system:serviceaccount:kube-system:nimbus-ccm" cannot `
	for line, words := range map[string][]string{
		starting + `Get "https://api.nimbus.test": dial tcp: lookup api.nimbus.test on 192.0.2.53:53: no such host`: {
			"cloud-api-unreachable", "DNS", "!firewall's outbound"},
		syncing + "403 Forbidden": {"policy", "!Secret"},
		"nodes " + forbidden + `list resource "nodes" in API group "" at the cluster scope`: {
			"kubectl get clusterrolebindings", "!kubectl create"},
		"leases " + forbidden + `get resource "leases" in API group "coordination.k8s.io" in the namespace "kube-system"`: {
			"kubectl create role ", "auth can-i"},
		"Error: listen tcp 0.0.0.0:10258: bind: address already in use": {"--kubelet-arg=cloud-provider=external"},
		"Couldn't open cloud provider configuration /etc/x/y.conf: open /etc/x/y.conf: no such file or directory": {
			"ConfigMap", "hostPath"},
	} {
		says(t, diagnose.Run(pasted(line)), words...)
	}
}

func TestAPastedLineCountsOnlyIfSomethingTiesItToACCM(t *testing.T) {
	denied := func(user string) string {
		return klogE + `nodes is forbidden: User "` + user + `" cannot list resource "nodes" in API group "" at the cluster scope`
	}
	lease := func(name string) string {
		return "I0304 05:06:07.000001 1 leaderelection.go:1] attempting to acquire leader lease kube-system/" + name + "..."
	}
	for name, test := range map[string]struct {
		lines []string
		want  string
	}{
		"nothing":                {[]string{klogE + timeOut}, "inconclusive"},
		"a sentence":             {[]string{"The cloud controller says:", klogE + timeOut}, "broken: cloud-api-unreachable"},
		"a sentence on another":  {[]string{"The CCM is fine.", "The CSI driver says:", klogE + timeOut}, "inconclusive"},
		"a part of a word":       {[]string{"cloudflare-controller and ibmcloud-controller-manager:", klogE + timeOut}, "inconclusive"},
		"its lease":              {[]string{lease("nimbus-ccm"), klogE + timeOut}, "broken: cloud-api-unreachable"},
		"another's lease":        {[]string{"From the CCM, I think:", lease("shop"), klogE + timeOut}, "inconclusive"},
		"its account":            {[]string{denied("system:serviceaccount:kube-system:cloud-controller-manager")}, "broken: rbac-denied"},
		"another's account":      {[]string{denied("system:kube-scheduler")}, "inconclusive"},
		"a provider's own words": {[]string{klogE + "VM Guest hostname is empty"}, "broken: instance-has-no-address"},
		"the library's words":    {[]string{"The CSI pods are Pending.", klogE + syncing + timeOut}, "broken: cloud-api-unreachable"},
		"the kubelet's provider": {[]string{"failed to run Kubelet: " + starting + timeOut}, "inconclusive"},
	} {
		t.Run(name, func(t *testing.T) { expect(t, diagnose.Run(pasted(test.lines...)), test.want) })
	}
}

func TestAnErrorOfAnUnknownAuthorIsListed(t *testing.T) {
	v := diagnose.Run(pasted(klogE + "401 Unauthorized: password=hunter2hunter2"))
	says(t, v, `"candidates":["cloud-config-invalid"]`, "!hunter2")
	if len(v.Unseen) != 1 || !strings.Contains(v.Unseen[0], "401 Unauthorized") {
		t.Errorf("unseen is %q", v.Unseen)
	}
}

func TestAnEmptyProviderIDIsAFaultOnlyWhereNoNodeIsTried(t *testing.T) {
	const complaint = klogE + "error checking if node node-1 exists: providerID cannot be empty"
	expect(t, diagnose.Run(pasted(complaint)), "broken: node-never-initialized")
	expect(t, diagnose.Run(pasted(complaint, syncing+"the moon is too small")), "broken: node-initialization-failing")
}

func TestAnErrorInNoKnownFormatIsQuotedAndProseIsNot(t *testing.T) {
	v := diagnose.Run(pasted("nimbus-ccm: starting up: unable to count sheep: too woolly", "I failed to count them too: my bad"))
	says(t, v, "too woolly", "!my bad")
}

func TestAStaticPodsEventsCount(t *testing.T) {
	s := fixtures.Load(t, "harvester-cloud-config.1")
	for _, pod := range s.Pods {
		pod.Annotations = map[string]string{corev1.MirrorPodAnnotationKey: string(pod.UID)}
		pod.UID = "mirror"
	}
	expect(t, diagnose.Run(s), "broken: host-file-missing")
}

func TestARemovedFlagIsConfirmedOnlyWhereItsAuthorIsKnown(t *testing.T) {
	const line = "Error: unknown flag: --port"
	says(t, diagnose.Run(crashingWithLog(t, line)), "unknown-flag", `"confirmed"`)
	says(t, diagnose.Run(pasted(line)), "unknown-flag", `"likely"`)
	expect(t, diagnose.Run(pasted("[shop-controller-manager-0] "+line)), "inconclusive")
}

func TestAnUnfamiliarAccountCountsOnlyIfItIsTheCCMs(t *testing.T) {
	s := runningWithLog(t)
	s.Lines = []string{klogE + `nodes is forbidden: User "system:serviceaccount:kube-system:zork" cannot list nodes`}
	v := diagnose.Run(s)
	expect(t, v, "converging")
	says(t, v, "who wrote this line")

	ccmSpec(s).ServiceAccountName = "zork"
	expect(t, diagnose.Run(s), "broken: rbac-denied")
}

func TestTheCurrentLogCountsWhereThePreviousOneIsGone(t *testing.T) {
	s := fixtures.Load(t, "unknown-flag.recovered")
	status := &ccmPod(s).Status.ContainerStatuses[0]
	status.State.Running.StartedAt.Time = s.Taken
	status.RestartCount = 1
	status.LastTerminationState.Terminated = &corev1.ContainerStateTerminated{ExitCode: 1}
	setLog("Error: unknown flag: --port")(s)
	gone := s.Logs[0]
	gone.Previous = true
	gone.Text = "unable to retrieve container logs for containerd://0123"
	s.Logs = append(s.Logs, gone)
	expect(t, diagnose.Run(s), "broken: unknown-flag")
}

func TestARefusedCallForALoadBalancerIsOnlyAWarning(t *testing.T) {
	v := diagnose.Run(pasted(klogE + "error processing service default/web (will retry): failed to ensure load balancer: 403 Forbidden"))
	says(t, v, `"status":"inconclusive"`, `"id":"cloud-permission-denied","severity":"warning"`)
}

func TestAFieldWhoseBackslashesAreLostIsReadWhole(t *testing.T) {
	const refusal = `configmaps "auth" is forbidden: User "system:serviceaccount:kube-system:ccm" cannot get resource "configmaps"`
	expect(t, diagnose.Run(pasted(`time="2026-03-04T05:06:07Z" level=error msg="`+refusal+`"`)), "broken: rbac-denied")
	expect(t, diagnose.Run(pasted(klogE+`"Unhandled Error" err="`+refusal+`" logger="UnhandledError"`)), "broken: rbac-denied")
}

func TestOneErrorOfTheCloudsOwnAtTheStartIsNoCause(t *testing.T) {
	s := crashingWithLog(t, "F0304 05:06:07.000001       1 main.go:1] "+starting+"503 Service Unavailable")
	expect(t, diagnose.Run(s), "broken: cloud-api-unreachable")

	ccmPod(s).Status.ContainerStatuses[0].RestartCount = 0
	v := diagnose.Run(s)
	expect(t, v, "converging")
	says(t, v, "503 Service Unavailable")
}
