package main

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hetznercloud/hcloud-go/v2/hcloud"
)

func balancerOptions(name string) hcloud.LoadBalancerCreateOpts {
	return hcloud.LoadBalancerCreateOpts{
		Name:             name,
		LoadBalancerType: &hcloud.LoadBalancerType{Name: "lb11"},
		Location:         &hcloud.Location{Name: "fsn1"},
		Labels:           map[string]string{"example.test/service": name},
	}
}

func (p hetznerProject) createBalancer(t *testing.T, options hcloud.LoadBalancerCreateOpts) *hcloud.LoadBalancer {
	t.Helper()
	created, _, err := p.LoadBalancer.Create(t.Context(), options)
	if err != nil || created.Action.Status != hcloud.ActionStatusSuccess {
		t.Fatalf("got %+v and %v", created, err)
	}
	return created.LoadBalancer
}

func (p hetznerProject) reload(t *testing.T, balancer *hcloud.LoadBalancer) *hcloud.LoadBalancer {
	t.Helper()
	reloaded, _, err := p.LoadBalancer.GetByID(t.Context(), balancer.ID)
	if err != nil || reloaded == nil {
		t.Fatalf("got %v and %v", reloaded, err)
	}
	return reloaded
}

func (p hetznerProject) addTarget(t *testing.T, balancer *hcloud.LoadBalancer, name string, isPrivate bool) error {
	t.Helper()
	server, _, err := p.Server.GetByName(t.Context(), name)
	if err != nil {
		t.Fatal(err)
	}
	options := hcloud.LoadBalancerAddServerTargetOpts{Server: server, UsePrivateIP: &isPrivate}
	_, _, err = p.LoadBalancer.AddServerTarget(t.Context(), balancer, options)
	return err
}

func TestHetznerLoadBalancersAreTheClouds(t *testing.T) {
	p := startHetzner(t, config{})
	p.createBalancer(t, balancerOptions("other"))
	web := p.createBalancer(t, balancerOptions("web"))
	models := p.cloud.state.LoadBalancers
	if got := web.PublicNet.IPv4.IP.String(); got != "198.51.100.2" || models["web"].Address != got || web.PublicNet.IPv6.IP == nil {
		t.Errorf("got %+v of %+v", web.PublicNet, models)
	}
	byLabel := hcloud.ListOpts{LabelSelector: "example.test/service=web"}
	for _, filter := range []hcloud.LoadBalancerListOpts{{Name: "web"}, {ListOpts: byLabel}} {
		found, err := p.LoadBalancer.AllWithOpts(t.Context(), filter)
		if err != nil || len(found) != 1 || found[0].ID != web.ID {
			t.Errorf("%+v: got %v and %v", filter, found, err)
		}
	}
	_, _, err := p.LoadBalancer.Update(t.Context(), web, hcloud.LoadBalancerUpdateOpts{Name: "other"})
	if !hcloud.IsError(err, hcloud.ErrorCodeUniquenessError) {
		t.Errorf("a name that is taken: got %v", err)
	}
	renamed, _, err := p.LoadBalancer.Update(t.Context(), web, hcloud.LoadBalancerUpdateOpts{Name: "shop"})
	if err != nil || len(renamed.Labels) != 1 || len(models) != 2 || models["shop"].Address != "198.51.100.2" {
		t.Errorf("got %+v, %v and %+v", renamed, err, models)
	}
	relabelled, _, err := p.LoadBalancer.Update(t.Context(), web, hcloud.LoadBalancerUpdateOpts{Labels: map[string]string{"a": "b"}})
	if err != nil || relabelled.Name != "shop" || len(relabelled.Labels) != 1 || relabelled.Labels["a"] != "b" {
		t.Errorf("got %+v and %v", relabelled, err)
	}
	if _, err := p.LoadBalancer.Delete(t.Context(), web); err != nil || len(models) != 1 {
		t.Errorf("got %v and %+v", err, models)
	}
	if deleted, _, err := p.LoadBalancer.GetByID(t.Context(), web.ID); deleted != nil || err != nil {
		t.Errorf("got %v and %v", deleted, err)
	}
}

func TestHetznerTargetsAreTheCloudsInstances(t *testing.T) {
	p := startHetzner(t, config{Network: "42"})
	options := balancerOptions("web")
	options.Network = &hcloud.Network{ID: 42}
	web := p.createBalancer(t, options)
	if len(web.PrivateNet) != 1 || web.PrivateNet[0].IP.String() != "192.0.255.1" {
		t.Errorf("got %+v", web.PrivateNet)
	}
	for _, name := range []string{"b", "a"} {
		if err := p.addTarget(t, web, name, name == "a"); err != nil {
			t.Fatal(err)
		}
	}
	if err := p.addTarget(t, web, "a", false); !hcloud.IsError(err, hcloud.ErrorCodeTargetAlreadyDefined) {
		t.Errorf("the same target again: got %v", err)
	}
	if got := p.cloud.state.LoadBalancers["web"].Targets; !slices.Equal(got, []string{"a", "b"}) {
		t.Errorf("the cloud has %q", got)
	}
	targets := p.reload(t, web).Targets
	if len(targets) != 2 || !targets[0].UsePrivateIP || targets[1].UsePrivateIP {
		t.Fatalf("got %+v", targets)
	}
	_, _, err := p.LoadBalancer.RemoveServerTarget(t.Context(), web, targets[0].Server.Server)
	if got := p.cloud.state.LoadBalancers["web"].Targets; err != nil || !slices.Equal(got, []string{"b"}) {
		t.Errorf("got %v and %q", err, got)
	}
	_, _, err = p.LoadBalancer.RemoveServerTarget(t.Context(), web, targets[0].Server.Server)
	if !hcloud.IsError(err, hcloud.ErrorCodeNotFound) {
		t.Errorf("a target that is gone: got %v", err)
	}
	public := p.createBalancer(t, balancerOptions("public"))
	if err := p.addTarget(t, public, "a", true); !hcloud.IsError(err, hcloud.ErrorCodeLoadBalancerNotAttachedToNetwork) {
		t.Errorf("a private target without a network: got %v", err)
	}
}

func TestAHetznerServiceKeepsWhatAnUpdateLeavesOut(t *testing.T) {
	p := startHetzner(t, config{})
	web := p.createBalancer(t, balancerOptions("web"))
	service := hcloud.LoadBalancerAddServiceOpts{Protocol: "tcp", ListenPort: new(80), DestinationPort: new(30080)}
	service.Proxyprotocol = new(true)
	if _, _, err := p.LoadBalancer.AddService(t.Context(), web, service); err != nil {
		t.Fatal(err)
	}
	if _, _, err := p.LoadBalancer.AddService(t.Context(), web, service); !hcloud.IsError(err, hcloud.ErrorCodeSourcePortAlreadyUsed) {
		t.Errorf("the same port again: got %v", err)
	}
	update := hcloud.LoadBalancerUpdateServiceOpts{DestinationPort: new(31080)}
	if _, _, err := p.LoadBalancer.UpdateService(t.Context(), web, 80, update); err != nil {
		t.Fatal(err)
	}
	got := p.reload(t, web).Services
	if len(got) != 1 || got[0].DestinationPort != 31080 || !got[0].Proxyprotocol || got[0].HealthCheck.Interval != 15*time.Second {
		t.Errorf("got %+v", got)
	}
	if _, _, err := p.LoadBalancer.DeleteService(t.Context(), web, 80); err != nil || len(p.reload(t, web).Services) != 0 {
		t.Errorf("it was not deleted: %v", err)
	}
}

func TestHetznerRefusesABadLoadBalancerRequest(t *testing.T) {
	const create, actions = "/load_balancers", "/load_balancers/1/actions/"
	const lb11 = `{"name": "a", "load_balancer_type": "lb11", `
	p := startHetzner(t, config{})
	p.createBalancer(t, balancerOptions("web"))
	for _, test := range []struct {
		method, path, body string
		status             int
		has                string
	}{
		{"GET", create + "?name=a", "", 200, `"load_balancers":[]`},
		{"GET", create + "?label_selector=absent%3D", "", 200, `"load_balancers":[]`},
		{"GET", create + "?label_selector=a!%3Db", "", 501, "not KEY=VALUE"},
		{"POST", create, "{", 400, `"code":"json_error"`},
		{"POST", create, `{"name": "a", "load_balancer_type": "lb0", "location": "fsn1"}`, 422, `"name":"load_balancer_type"`},
		{"POST", create, `{"load_balancer_type": "lb11", "location": "fsn1"}`, 422, `"name":"name"`},
		{"POST", create, lb11 + `"location": "hel1"}`, 422, `"name":"location"`},
		{"POST", create, lb11 + `"location": "fsn1", "network": 4711}`, 422, `"name":"network"`},
		{"POST", create, lb11 + `"location": "fsn1", "targets": [{}]}`, 501, "with services or targets"},
		{"POST", create, lb11 + `"network_zone": "eu-central"}`, 201, `"targets":[]`},
		{"POST", create, lb11 + `"network_zone": "eu-central"}`, 409, `"code":"uniqueness_error"`},
		{"POST", actions + "add_target", `{"type": "server", "server": {"id": 7}}`, 422, `"name":"server"`},
		{"POST", actions + "add_target", `{"type": "ip"}`, 501, "a target that is not a server"},
		{"POST", actions + "add_service", `{"protocol": "udp", "listen_port": 53}`, 422, `"name":"protocol"`},
		{"POST", actions + "add_service", `{"protocol": "tcp"}`, 422, `"name":"listen_port"`},
		{"POST", actions + "update_service", `{"listen_port": "80"}`, 400, `"code":"json_error"`},
		{"POST", actions + "delete_service", `{"listen_port": 80}`, 404, "service not found"},
		{"POST", "/load_balancers/7/actions/add_target", "{}", 404, "load_balancer with ID '7' not found"},
	} {
		status, answer := p.rawAnswer(t, test.method, test.path, test.body)
		if status != test.status || !strings.Contains(answer, test.has) {
			t.Errorf("%s %s %s: got %d %s", test.method, test.path, test.body, status, answer)
		}
	}
}
