package e2e_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes"
)

var _ = Describe("A fix on a real kubelet", Ordered, long, Label("command"), func() {
	const namespace, ccm = "kube-system", "cloud-controller-manager"
	var kept keptCluster
	var api kubernetes.Interface
	var scratch string

	// The cache is the spec's own, so that no other spec is told of its unfinished fix.
	commandOn := func(ctx context.Context, args ...string) *exec.Cmd {
		cmd := command(ctx, append(args, "--kubeconfig", kept.Kubeconfig)...)
		cmd.Dir = scratch
		cmd.Env = append(os.Environ(), "XDG_CACHE_HOME="+scratch)
		return cmd
	}
	on := func(ctx context.Context, args ...string) outcome { return execute(commandOn(ctx, args...)) }
	awaitCause := func(ctx context.Context, id string) {
		GinkgoHelper()
		Eventually(ctx, func() verdict { return on(ctx, "diagnose", "-o", "json").verdict() }).
			WithTimeout(2 * time.Minute).WithPolling(500 * time.Millisecond).
			Should(HaveField("Causes", ContainElement(HaveField("ID", id))))
	}
	barePod := func(ctx context.Context) (*corev1.Pod, error) {
		return api.CoreV1().Pods(namespace).Get(ctx, ccm, metav1.GetOptions{})
	}

	BeforeAll(func(ctx SpecContext) {
		scratch = GinkgoT().TempDir()
		kept = runSequentially(ctx, nil, "--keep", "config-object-missing").kept()
		api = clientFor(kept.Kubeconfig)
	})

	It("takes the right token at once after a wrong one is undone", func(ctx SpecContext) {
		Expect(os.WriteFile(filepath.Join(scratch, "wrong"), []byte("example-revoked-token"), 0o600)).To(Succeed())
		wrong := on(ctx, "fix", "--apply", "--yes", "-o", "json", "--timeout", "1s",
			"--cloud-config", "wrong", "--undo-file", "wrong.json")
		Expect(wrong.verdict().Applied).To(BeTrue())
		awaitCause(ctx, "cloud-config-invalid")

		Expect(on(ctx, "fix", "--undo", "wrong.json", "--yes").status).To(BeZero())
		Expect(on(ctx, "diagnose", "-o", "json").expectCause("config-object-missing").Causes).To(HaveLen(1))

		token := inCheckout("scenarios", "config-object-missing", "token")
		right := on(ctx, "fix", "--apply", "--yes", "-o", "json", "--cloud-config", token)
		Expect(right.verdict()).To(And(HaveField("Applied", true), HaveField("Status", "healthy")))
	})

	It("does not delete a bare pod that a quota would not let back", func(ctx SpecContext) {
		By("replacing the CCM with a bare pod that crashes, and whose second container is slow to stop")
		deployment, err := api.AppsV1().Deployments(namespace).Get(ctx, ccm, metav1.GetOptions{})
		Expect(err).NotTo(HaveOccurred())
		Expect(api.AppsV1().Deployments(namespace).Delete(ctx, ccm, metav1.DeleteOptions{})).To(Succeed())
		pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: ccm}, Spec: deployment.Spec.Template.Spec}
		slow := *pod.Spec.Containers[0].DeepCopy()
		slow.Name = "slow"
		slow.Args = append(slow.Args, "--secure-port=0", "--controllers=service")
		slow.Lifecycle = &corev1.Lifecycle{PreStop: &corev1.LifecycleHandler{Sleep: &corev1.SleepAction{Seconds: 4}}}
		pod.Spec.Containers[0].Args = []string{"--cloud-provider=bad", "--leader-elect=false", "--secure-port=0"}
		pod.Spec.Containers = append(pod.Spec.Containers, slow)
		pod, err = api.CoreV1().Pods(namespace).Create(ctx, pod, metav1.CreateOptions{})
		Expect(err).NotTo(HaveOccurred())
		awaitCause(ctx, "unknown-cloud-provider")

		quotas := api.CoreV1().ResourceQuotas(namespace)
		quota := &corev1.ResourceQuota{ObjectMeta: metav1.ObjectMeta{Name: "none"}}
		quota.Spec.Hard = corev1.ResourceList{corev1.ResourcePods: resource.MustParse("0")}
		Expect(quotas.Create(ctx, quota, metav1.CreateOptions{})).Error().NotTo(HaveOccurred())
		tryCreate := func() error {
			probe := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: "probe"}, Spec: deployment.Spec.Template.Spec}
			_, err := api.CoreV1().Pods(namespace).Create(ctx, probe, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
			return err
		}
		Eventually(ctx, tryCreate).WithTimeout(time.Minute).WithPolling(200 * time.Millisecond).
			Should(MatchError(ContainSubstring("exceeded")))

		refused := on(ctx, "fix", "--apply", "--yes", "--provider", "example")
		Expect(refused.status).To(Equal(2))
		Expect(refused.stderr).To(And(ContainSubstring("nothing was changed"), ContainSubstring("exceeded quota")))
		Expect(barePod(ctx)).To(And(HaveField("UID", pod.UID), HaveField("DeletionTimestamp", BeNil())))

		Expect(quotas.Delete(ctx, quota.Name, metav1.DeleteOptions{})).To(Succeed())
		Eventually(ctx, tryCreate).WithTimeout(time.Minute).WithPolling(200 * time.Millisecond).Should(Succeed())
	})

	It("is finished by the next after a kill -9, and undone with a later label", func(ctx SpecContext) {
		killed := commandOn(ctx, "fix", "--apply", "--yes", "--provider", "example", "--undo-file", "pod.json")
		killed.Stderr = GinkgoWriter
		Expect(killed.Start()).To(Succeed())
		Eventually(ctx, barePod).WithTimeout(time.Minute).WithPolling(50 * time.Millisecond).
			Should(HaveField("DeletionTimestamp", Not(BeNil())))
		Expect(killed.Process.Kill()).To(Succeed())
		Expect(killed.Wait()).To(MatchError("signal: killed"))
		Eventually(ctx, func() error {
			_, err := barePod(ctx)
			return err
		}).WithTimeout(2 * time.Minute).WithPolling(200 * time.Millisecond).Should(MatchError(apierrors.IsNotFound, "IsNotFound"))

		Expect(on(ctx, "diagnose", "-o", "json").verdict()).To(HaveField("Status", "broken"))
		offered := on(ctx, "fix")
		Expect(offered.status).To(Equal(1))
		Expect(offered.stdout).To(ContainSubstring("an earlier fix is unfinished"))
		finished := on(ctx, "fix", "--apply", "--yes", "-o", "json")
		Expect(finished.verdict()).To(And(HaveField("Applied", true), HaveField("Status", "healthy")))

		label := []byte(`{"metadata": {"labels": {"team": "cloud"}}}`)
		_, err := api.CoreV1().Pods(namespace).Patch(ctx, ccm, types.MergePatchType, label, metav1.PatchOptions{})
		Expect(err).NotTo(HaveOccurred())
		Expect(on(ctx, "fix", "--undo", "pod.json", "--yes").status).To(BeZero())
		restored, err := barePod(ctx)
		Expect(err).NotTo(HaveOccurred())
		Expect(restored.Labels).To(HaveKeyWithValue("team", "cloud"))
		Expect(restored.Spec.Containers[0].Args).To(ContainElement("--cloud-provider=bad"))
	})
})
