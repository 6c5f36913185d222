package e2e_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"github.com/onsi/gomega/gexec"
	appsv1 "k8s.io/api/apps/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/clientcmd"
)

var _ = Describe("A kept cluster", Ordered, long, Label("command"), func() {
	var kept keptCluster
	var scratch, usersKubeconfig string
	const usersContent = "not even YAML: ["

	on := func(ctx context.Context, args ...string) outcome {
		return repro(ctx, append(args, "--kubeconfig", kept.Kubeconfig)...)
	}
	shell := func(ctx context.Context, script string) string {
		GinkgoHelper()
		return runEngine(ctx, "exec", kept.Cluster+"-control-plane", "bash", "-ec", script)
	}
	// An API server answers before it is ready, and at first refuses even its administrator.
	awaitAPIServer := func(ctx context.Context) {
		GinkgoHelper()
		api := clientFor(kept.Kubeconfig).Discovery().RESTClient()
		Eventually(ctx, func(ctx context.Context) error { return api.Get().AbsPath("/readyz").Do(ctx).Error() }).
			WithTimeout(3 * time.Minute).WithPolling(200 * time.Millisecond).Should(Succeed())
	}
	ccm := func(ctx context.Context) *appsv1.Deployment {
		GinkgoHelper()
		deployments := clientFor(kept.Kubeconfig).AppsV1().Deployments("kube-system")
		found, err := deployments.Get(ctx, "harvester-cloud-provider", metav1.GetOptions{})
		Expect(err).NotTo(HaveOccurred())
		return found
	}

	BeforeAll(func(ctx SpecContext) {
		scratch = GinkgoT().TempDir()
		usersKubeconfig = filepath.Join(scratch, "users-kubeconfig")
		Expect(os.WriteFile(usersKubeconfig, []byte(usersContent), 0o600)).To(Succeed())

		env := append(os.Environ(), "KUBECONFIG="+usersKubeconfig)
		kept = runSequentially(ctx, env, "--keep", "harvester-cloud-config").kept()
	})

	It("has left the user's kubeconfig alone", func() {
		Expect(os.ReadFile(usersKubeconfig)).To(BeEquivalentTo(usersContent))
	})

	It("survives a plain 'repro clean'", func(ctx SpecContext) {
		Expect(repro(ctx, "clean").stdout).To(ContainSubstring(kept.Cluster + ": kept"))
		Expect(containersOf(ctx, kept.Cluster)).To(HaveLen(1))
	})

	It("is diagnosed live", func(ctx SpecContext) {
		v := on(ctx, "diagnose", "-o", "json").expectCause("host-file-missing")
		Expect(v.Causes).To(HaveLen(1))
		Expect(v.Causes[0].Object.Name).To(Equal("harvester-cloud-provider"))
	})

	DescribeTable("is diagnosed from what kubectl prints", func(ctx SpecContext, script string) {
		cmd := command(ctx, "diagnose", "-o", "json", "-")
		cmd.Stdin = strings.NewReader(shell(ctx, script))
		Expect(execute(cmd).expectCause("host-file-missing").Causes).To(HaveLen(1))
	},
		Entry("a dump as a stream", "kubectl cluster-info dump -A"),
		Entry("a dump as YAML", "kubectl cluster-info dump -A -o yaml"),
		Entry("a dump's folder, packed", "kubectl cluster-info dump -A --output-directory /root/dump >&2; tar -czC /root dump"),
		Entry("a list", "kubectl get nodes,pods,deployments,events -A -o yaml"),
		Entry("describe", "kubectl describe nodes; kubectl describe deployments,daemonsets,jobs,pods -A"),
		Entry("tables", "kubectl get all,nodes -A -o wide; kubectl get events -A"),
	)

	It("shows a plan and changes nothing without --apply, or without the operator's file", func(ctx SpecContext) {
		planned := on(ctx, "fix", "--cloud-config", inCheckout("scenarios", "harvester-cloud-config", "cloud-config"))
		Expect(planned.status).To(Equal(1))
		Expect(planned.stdout).To(MatchRegexp(`(?m)^\+ +secretName: harvester-cloud-provider-cloud-config$`))
		Expect(planned.stdout).NotTo(ContainSubstring("example-harvester-token"))

		refused := on(ctx, "fix", "--apply", "--yes")
		Expect(refused.status).To(Equal(2))
		Expect(refused.stderr).To(ContainSubstring("it needs --cloud-config FILE"))
		Expect(ccm(ctx).Generation).To(BeEquivalentTo(1))
	})

	It("is fixed once, waited for, and restored", func(ctx SpecContext) {
		before := ccm(ctx).Spec
		undo := filepath.Join(scratch, "undo.json")
		cloudConfig := inCheckout("scenarios", "harvester-cloud-config", "cloud-config")
		apply := []string{"fix", "--apply", "--yes", "-o", "json", "--undo-file", undo, "--cloud-config", cloudConfig}

		By("applying the fix")
		fixed := on(ctx, apply...)
		Expect(fixed.verdict()).To(And(HaveField("Applied", true), HaveField("Status", "healthy")))
		Expect(fixed.status).To(BeZero())
		Expect(os.ReadFile(undo)).NotTo(ContainSubstring("example-harvester-token"))

		By("applying it again")
		again := on(ctx, apply...)
		Expect(again.verdict()).To(And(HaveField("Applied", false), HaveField("Status", "healthy")))
		Expect(ccm(ctx).Generation).To(BeEquivalentTo(2))

		By("waiting for each kind of object, through a restart of the API server")
		shell(ctx, "kubectl -n kube-system create service loadbalancer ingress --tcp 80")
		wait := command(ctx, "wait", "--kubeconfig", kept.Kubeconfig, "--stable-for", "1s", "-n", "kube-system",
			"deployment/coredns", "daemonset/cni", "job/helm-install-rke2-metrics-server", "pod/late", "service/ingress")
		waiting, err := gexec.Start(wait, GinkgoWriter, GinkgoWriter)
		Expect(err).NotTo(HaveOccurred())
		Eventually(ctx, waiting.Err).WithTimeout(time.Minute).Should(gbytes.Say("Pod kube-system/late is not found"))
		// It stays down until 'repro wait' has noticed: client-go's own retries hide a short outage.
		shell(ctx, `systemctl stop kubelet; kill -KILL "$(pgrep --exact kube-apiserver)"`)
		Eventually(ctx, waiting.Err).WithTimeout(time.Minute).Should(gbytes.Say("waiting for the API server"))
		shell(ctx, "systemctl start kubelet")
		awaitAPIServer(ctx)
		Eventually(ctx, waiting.Err).WithTimeout(3 * time.Minute).Should(gbytes.Say("Pod kube-system/late is not found"))
		shell(ctx, "kubectl -n kube-system run late --image docker.io/rancher/rancher-agent:v2.9.2")
		Eventually(ctx, waiting).WithTimeout(5 * time.Minute).Should(gexec.Exit(0))

		By("refusing to undo over a later change")
		shell(ctx, "kubectl -n kube-system scale deployment/harvester-cloud-provider --replicas 2")
		refused := on(ctx, "fix", "--undo", undo, "--yes")
		Expect(refused.status).To(Equal(2))
		Expect(refused.stderr).To(ContainSubstring("has changed since the fix"))
		shell(ctx, "kubectl -n kube-system scale deployment/harvester-cloud-provider --replicas 1")

		By("undoing it")
		Expect(on(ctx, "fix", "--undo", undo, "--yes").status).To(BeZero())
		Expect(ccm(ctx).Spec).To(Equal(before))
		secrets := clientFor(kept.Kubeconfig).CoreV1().Secrets("kube-system")
		_, err = secrets.Get(ctx, "harvester-cloud-provider-cloud-config", metav1.GetOptions{})
		Expect(err).To(MatchError(apierrors.IsNotFound, "IsNotFound"))
	})

	It("is diagnosed by a user who may read neither logs nor Secrets", func(ctx SpecContext) {
		token := shell(ctx, `{
			kubectl create serviceaccount reader
			kubectl create clusterrole reader --verb list,watch --resource nodes,pods,events,deployments,replicasets,daemonsets
			kubectl create clusterrolebinding reader --clusterrole reader --serviceaccount default:reader
			kubectl -n kube-system patch deployment/harvester-cloud-provider --type json \
				--patch '[{"op": "remove", "path": "/spec/template/spec/volumes/0/hostPath"}]'
		} >&2; kubectl create token reader`)
		config, err := clientcmd.LoadFromFile(kept.Kubeconfig)
		Expect(err).NotTo(HaveOccurred())
		for _, user := range config.AuthInfos {
			user.ClientCertificateData, user.ClientKeyData = nil, nil
			user.Token = strings.TrimSpace(token)
		}
		readers := filepath.Join(scratch, "readers-kubeconfig")
		Expect(clientcmd.WriteToFile(*config, readers)).To(Succeed())

		By("finding that the CCM, whose config is now an empty folder, crashes")
		Eventually(ctx, func() verdict { return repro(ctx, "diagnose", "-o", "json", "--kubeconfig", readers).verdict() }).
			WithTimeout(3 * time.Minute).WithPolling(time.Second).Should(And(
			HaveField("Causes", HaveExactElements(HaveField("ID", "controller-crashing"))),
			HaveField("Unseen", ContainElements(
				ContainSubstring("services: this user may not list them"),
				ContainSubstring(`cannot get resource "pods/log"`),
			)),
		))
	})
})
