package e2e_test

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"regexp"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = Describe("The cache", Ordered, long, Label("command"), func() {
	const saving = "saving its control plane"
	var env []string
	var cache string
	BeforeAll(func(ctx SpecContext) { env, cache = ownCache(ctx, "node-images") })

	It("is filled once by two runs that find it empty", func(ctx SpecContext) {
		var runs sync.WaitGroup
		var both [2]outcome
		for i := range both {
			runs.Go(func() { both[i] = runSequentially(ctx, env, "healthy") })
		}
		runs.Wait()
		Expect([]int{both[0].status, both[1].status}).To(HaveEach(BeZero()))
		stderr := both[0].stderr + both[1].stderr
		for _, once := range []string{"compiling the stand-ins", saving} {
			Expect(regexp.MustCompile(once).FindAllString(stderr, -1)).To(HaveLen(1))
		}
		Expect(stderr).NotTo(ContainSubstring("booting afresh"))
	})

	It("gives way to a plain boot when its control plane is whole and does not work", func(ctx SpecContext) {
		files, err := filepath.Glob(filepath.Join(cache, "control-planes", "*", "control-plane.json"))
		Expect(files, err).To(HaveLen(1))
		content, err := os.ReadFile(files[0])
		Expect(err).NotTo(HaveOccurred())
		content = bytes.Replace(content, []byte(`"Objects":"`), []byte(`"Objects":"no manifest\n`), 1)
		Expect(os.WriteFile(files[0], content, 0o600)).To(Succeed())
		sums := fmt.Appendf(nil, "%08x %d control-plane.json\n", crc32.ChecksumIEEE(content), len(content))
		Expect(os.WriteFile(filepath.Join(filepath.Dir(files[0]), "checksums"), sums, 0o600)).To(Succeed())

		o := runSequentially(ctx, env, "healthy")
		Expect(o.status).To(BeZero())
		Expect(o.stderr).To(ContainSubstring("booting afresh"))
	})

	It("has that control plane saved anew by the next run", func(ctx SpecContext) {
		o := runSequentially(ctx, env, "healthy")
		Expect(o.status).To(BeZero())
		Expect(o.stderr).To(And(ContainSubstring(saving), Not(ContainSubstring("booting afresh"))))
	})
})
