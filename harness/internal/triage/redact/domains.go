package redact

import (
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/ccm-repro/ccm-repro/harness/internal/text/phrase"
)

const (
	beforeHostInURL   = `https?://(?:[^\s/@"]*@)?|\w@`
	beforeHostInError = `lookup |dial tcp |valid for |, not `
	hostLabel         = `(?i:host|hostname|server|endpoint|address|domain|vcenter)\\?"?[=: ] ?\\?"?`
	dottedName        = `([A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)+)`
)

var wellKnownHosts = []string{
	"localhost",
	"cluster.local",
	"svc.cluster.local",
	"kubernetes.default",
	"kubernetes.default.svc",
	"kubernetes.default.svc.cluster.local",
	"metadata.google.internal",
}

var (
	// Names under these are label keys, API groups, Go modules and public registries, and say nothing about the user.
	projectDomains = sync.OnceValue(func() []string {
		return strings.Fields(`
		kubernetes.io k8s.io x-k8s.io k3s.io rke2.io k0sproject.io talos.dev cattle.io rancher.io rancher.com harvesterhci.io
		openshift.io gardener.cloud kubermatic.io k8c.io cilium.io projectcalico.org tigera.io antrea.io ovn.org coreos.com
		cncf.io istio.io metallb.io kube-vip.io helm.sh karpenter.sh fluxcd.io argoproj.io cert-manager.io prometheus.io
		kubevirt.io longhorn.io etcd.io containerd.io nvidia.com cloud.google.com gke.io k8s.aws csi.aws.com
		kubernetes.azure.com csi.azure.com csi.hetzner.cloud instance.hetzner.cloud doks.digitalocean.com openstack.org
		github.com golang.org go.dev gopkg.in go.uber.org go.opentelemetry.io docker.io ghcr.io quay.io gcr.io
		mcr.microsoft.com public.ecr.aws`)
	})
	// A dotted word that ends otherwise is taken for a file or a field, unless it is also used as a host.
	topLevelDomains = sync.OnceValue(func() []string {
		return strings.Fields(`
		com net org edu gov mil int biz io dev cloud tech xyz online site aws internal local localdomain lan corp home intra
		intranet private test example invalid arpa ai at au be br ca ch cn co cz de dk es eu fi fr hk hu ie il in ir it jp kr
		mx nl no nz pl pt ro ru se sg tr tw ua uk us vn za`)
	})
	usedAsHost  = phrase.Lazy(`(?:` + anyOf(beforeHostInURL, beforeHostInError, hostLabel) + `)` + dottedName)
	inCluster   = phrase.Lazy(`^(.+)(\.[^.]+\.svc)(\..+)?$`)
	domainAlias = phrase.Lazy(`^(domain|cloud)-\d+\.example$`)
)

func isUnder(host, domain string) bool {
	rest, has := strings.CutSuffix(host, domain)
	return has && (rest == "" || strings.HasSuffix(rest, "."))
}

func isProjectDomain(host string) bool {
	isParent := func(domain string) bool { return isUnder(host, domain) }
	return host == "eks.amazonaws.com" || slices.ContainsFunc(projectDomains(), isParent)
}

// isWellKnownHost reports whether a name or an address is the same in everybody's cluster.
func isWellKnownHost(host string) bool {
	if address, err := netip.ParseAddr(host); err == nil {
		return isWellKnownAddress(address)
	}
	return isProjectDomain(host) || slices.Contains(wellKnownHosts, host)
}

// domains assigns aliases under .example, which is reserved for such use.
type domains struct {
	aliases map[string]string
	// hosts are the names that some text or field uses as a host.
	hosts map[string]bool
}

func (d *domains) collect(text string) {
	if strings.Contains(text, ".") && strings.ContainsAny(text, " :=@") {
		for _, groups := range usedAsHost().FindAllStringSubmatch(text, -1) {
			d.hosts[strings.ToLower(groups[1])] = true
		}
	}
}

// rewrite takes one word of letters, digits, hyphens and dots.
func (d *domains) rewrite(word string) string {
	host := strings.Trim(word, ".-")
	lower := strings.ToLower(host)
	last := host[strings.LastIndexByte(host, '.')+1:]
	mayBeDomain := last != host && !isDigit(last[0])
	if !mayBeDomain || isWellKnownHost(lower) || domainAlias().MatchString(host) {
		return word
	}
	// A Service's name stays. A resolver may have put another name in its place, and the cluster's domain may be private.
	if parts := inCluster().FindStringSubmatch(host); parts != nil {
		rewritten := d.rewrite(parts[1]) + parts[2] + d.rewrite(parts[3])
		return strings.Replace(word, host, rewritten, 1)
	}
	if host == strings.ToUpper(host) {
		last = strings.ToLower(last)
	}
	if !d.hosts[lower] && !slices.Contains(topLevelDomains(), last) {
		return word
	}
	if d.aliases[lower] == "" {
		prefix := "domain-"
		if strings.Contains(host, "cloud") { // In pasted text, this word is what ties a line to a cloud controller.
			prefix = "cloud-"
		}
		d.aliases[lower] = prefix + strconv.Itoa(len(d.aliases)+1) + ".example"
	}
	return strings.Replace(word, host, d.aliases[lower], 1)
}
