package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/hetznercloud/hcloud-go/v2/hcloud"
)

// hetznerProject is a cloud, and Hetzner's own client for it.
type hetznerProject struct {
	*hcloud.Client
	cloud    *cloud
	endpoint string
}

func startHetzner(t *testing.T, c config) hetznerProject {
	c.API = "hetzner"
	c.Token = "right"
	if c.Instances == nil {
		c.Instances = map[string]string{"a": "192.0.2.1", "b": "192.0.2.2"}
	}
	cloud := newCloud(c)
	server := httptest.NewServer(adapters[c.API].handler(cloud))
	t.Cleanup(server.Close)
	endpoint := server.URL + "/v1"
	return hetznerProject{Client: hetznerClient(endpoint, c.Token), cloud: cloud, endpoint: endpoint}
}

func hetznerClient(endpoint, token string) *hcloud.Client {
	noRetries := hcloud.WithRetryOpts(hcloud.RetryOpts{MaxRetries: 0})
	return hcloud.NewClient(hcloud.WithEndpoint(endpoint), hcloud.WithToken(token), noRetries)
}

// describeServers gives the error of a lookup by name, or the addresses and the location of each server that it finds.
func (p hetznerProject) describeServers(t *testing.T, name string) string {
	servers, response, err := p.Server.List(t.Context(), hcloud.ServerListOpts{Name: name})
	if err != nil {
		return fmt.Sprintf("%d %v", response.StatusCode, err)
	}
	var described []string
	for _, server := range servers {
		words := []string{server.PublicNet.IPv4.IP.String()}
		for _, private := range server.PrivateNet {
			words = append(words, private.IP.String())
		}
		if server.Location != nil && server.Location.Name != "" {
			words = append(words, server.Location.Name)
		}
		described = append(described, strings.Join(words, " "))
	}
	return strings.Join(described, " and ")
}

func (p hetznerProject) rawAnswer(t *testing.T, method, path, body string) (status int, answer string) {
	request, err := http.NewRequestWithContext(t.Context(), method, p.endpoint+path, strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	request.Header.Set("Authorization", "Bearer right")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	if err != nil || !json.Valid(content) {
		t.Fatalf("got %s and %v", content, err)
	}
	return response.StatusCode, string(content)
}

func TestHetznerServersAreTheCloudsInstances(t *testing.T) {
	p := startHetzner(t, config{Network: "mine"})
	byName, _, err := p.Server.GetByName(t.Context(), "b")
	if err != nil || byName == nil {
		t.Fatalf("got %v and %v", byName, err)
	}
	if got, want := fmt.Sprint("hcloud://", byName.ID), p.cloud.state.Instances["b"].ProviderID; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	byID, _, err := p.Server.GetByID(t.Context(), byName.ID)
	if err != nil || byID == nil || byID.Name != "b" || byID.Status != hcloud.ServerStatusRunning || byID.ServerType.Name == "" {
		t.Fatalf("got %+v and %v", byID, err)
	}
	network, _, err := p.Network.Get(t.Context(), "mine")
	if err != nil || network == nil || byID.PrivateNetFor(network) == nil || !network.IPRange.Contains(byID.PrivateNet[0].IP) {
		t.Errorf("the server is not in %+v: %v", network, err)
	}
	locations, err := p.Location.All(t.Context())
	if err != nil || len(locations) != 1 || locations[0].Name != byID.Location.Name {
		t.Errorf("got %v and %v", locations, err)
	}
}

func TestWithoutAHetznerNetworkTheNodesAddressIsPublic(t *testing.T) {
	p := startHetzner(t, config{})
	instance := p.cloud.state.Instances["a"]
	if got := p.describeServers(t, "a"); got != "192.0.2.1 fsn1" || instance.ExternalIP != "192.0.2.1" || instance.InternalIP != "" {
		t.Errorf("got %s of %+v", got, instance)
	}
	if networks, err := p.Network.All(t.Context()); err != nil || len(networks) != 0 {
		t.Errorf("got %v and %v", networks, err)
	}
}

func TestWhatHetznerLacksIsNoError(t *testing.T) {
	p := startHetzner(t, config{Network: "42"})
	for _, nameOrID := range []string{"c", "7"} {
		if server, _, err := p.Server.Get(t.Context(), nameOrID); server != nil || err != nil {
			t.Errorf("server %s: got %v and %v", nameOrID, server, err)
		}
		if network, _, err := p.Network.Get(t.Context(), nameOrID); network != nil || err != nil {
			t.Errorf("network %s: got %v and %v", nameOrID, network, err)
		}
	}
	if network, _, err := p.Network.GetByID(t.Context(), 42); network == nil || err != nil {
		t.Errorf("a network that is named by a number should have that id: %v", err)
	}
}

func TestHetznerListsComeInPages(t *testing.T) {
	const count = 120
	instances := map[string]string{}
	for i := range count {
		instances[fmt.Sprintf("node-%03d", i)] = fmt.Sprint("192.0.2.", i+1)
	}
	p := startHetzner(t, config{Instances: instances})
	all, err := p.Server.All(t.Context())
	if err != nil || len(all) != count || all[count-1].Name != "node-119" {
		t.Fatalf("got %d servers and %v", len(all), err)
	}
	for _, test := range []struct {
		asked   hcloud.ListOpts
		servers int
		want    hcloud.Pagination
	}{
		{hcloud.ListOpts{}, 25, hcloud.Pagination{Page: 1, PerPage: 25, NextPage: 2, LastPage: 5}},
		{hcloud.ListOpts{Page: 3, PerPage: 100}, 20, hcloud.Pagination{Page: 3, PerPage: 50, PreviousPage: 2, LastPage: 3}},
		{hcloud.ListOpts{Page: 9}, 0, hcloud.Pagination{Page: 9, PerPage: 25, PreviousPage: 8, LastPage: 5}},
	} {
		test.want.TotalEntries = count
		servers, response, err := p.Server.List(t.Context(), hcloud.ServerListOpts{ListOpts: test.asked})
		if err != nil {
			t.Fatal(err)
		}
		if len(servers) != test.servers || *response.Meta.Pagination != test.want {
			t.Errorf("%+v: got %d servers and %+v", test.asked, len(servers), response.Meta.Pagination)
		}
	}
}

func TestHetznerWordsEachFault(t *testing.T) {
	const soundB = "203.0.113.2 192.0.2.2 fsn1"
	const unauthorized = "401 unable to authenticate (unauthorized)"
	for _, test := range []struct {
		kind         faultKind
		message      string
		wantA, wantB string
	}{
		{refusedCredentials, "", unauthorized, unauthorized},
		{permissionDenied, "", "403 insufficient permissions for this request (forbidden)", soundB},
		{throttled, "", "429 limit of 3600 requests per hour reached (rate_limit_exceeded)", soundB},
		{otherError, "it broke", "500 it broke (server_error)", soundB},
		{noInstance, "", "", soundB},
		{twoInstances, "", "<nil> fsn1 and 203.0.113.1 192.0.2.1 fsn1", soundB},
		{noAddress, "", "<nil> fsn1", soundB},
		{noPlacement, "", "203.0.113.1 192.0.2.1", soundB},
	} {
		p := startHetzner(t, config{Network: "mine", Faults: []fault{{Kind: test.kind, Node: "a", Message: test.message}}})
		if a, b := p.describeServers(t, "a"), p.describeServers(t, "b"); a != test.wantA || b != test.wantB {
			t.Errorf("%s: got %s; %s\nwant %s; %s", test.kind, a, b, test.wantA, test.wantB)
		}
	}
}

func TestHetznerRefusesAWrongTokenAndThrottlesALookupByID(t *testing.T) {
	p := startHetzner(t, config{Faults: []fault{{Kind: throttled}}})
	if _, err := hetznerClient(p.endpoint, "wrong").Location.All(t.Context()); !hcloud.IsError(err, hcloud.ErrorCodeUnauthorized) {
		t.Errorf("got %v", err)
	}
	_, response, err := p.Server.GetByID(t.Context(), 7)
	if !hcloud.IsError(err, hcloud.ErrorCodeRateLimitExceeded) || response.Meta.Ratelimit.Limit != 3600 {
		t.Errorf("got %v and %+v", err, response.Meta)
	}
}

func TestHetznerRoutesAreTheClouds(t *testing.T) {
	p := startHetzner(t, config{Network: "mine"})
	network, _, err := p.Network.Get(t.Context(), "mine")
	if err != nil {
		t.Fatal(err)
	}
	pods := &net.IPNet{IP: net.IPv4(10, 244, 1, 0), Mask: net.CIDRMask(24, 32)}
	route := hcloud.NetworkRoute{Destination: pods, Gateway: net.ParseIP("192.0.2.2")}
	action, _, err := p.Network.AddRoute(t.Context(), network, hcloud.NetworkAddRouteOpts{Route: route})
	if err != nil {
		t.Fatal(err)
	}
	polled, _, err := p.Action.GetByID(t.Context(), action.ID)
	if err != nil || polled == nil || polled.Status != hcloud.ActionStatusSuccess || p.cloud.state.Routes["b"] != pods.String() {
		t.Errorf("got %+v, %v and %v", polled, err, p.cloud.state.Routes)
	}
	network, _, err = p.Network.GetByID(t.Context(), network.ID)
	if err != nil || len(network.Routes) != 1 || !network.Routes[0].Gateway.Equal(route.Gateway) {
		t.Fatalf("got %+v and %v", network, err)
	}
	_, _, err = p.Network.AddRoute(t.Context(), network, hcloud.NetworkAddRouteOpts{Route: route})
	if !hcloud.IsError(err, hcloud.ErrorCodeInvalidInput) {
		t.Errorf("the same route again: got %v", err)
	}
	_, _, err = p.Network.DeleteRoute(t.Context(), network, hcloud.NetworkDeleteRouteOpts{Route: route})
	if err != nil || len(p.cloud.state.Routes) != 0 {
		t.Errorf("got %v and %v", err, p.cloud.state.Routes)
	}
}

// The client hides these: it reads null as an empty list, has no field that older controllers need, and sends no bad input.
func TestHetznersAnswersOnTheWire(t *testing.T) {
	const add, remove = "/networks/42/actions/add_route", "/networks/42/actions/delete_route"
	p := startHetzner(t, config{Network: "42"})
	for _, test := range []struct {
		method, path, body string
		status             int
		has                string
	}{
		{"GET", "/servers?name=c", "", 200, `"servers":[]`},
		{"GET", "/servers?name=c", "", 200, `"previous_page":null,"next_page":null,"last_page":1,"total_entries":0`},
		{"GET", "/servers?name=a", "", 200, `"datacenter":{"id":4,"name":"fsn1-dc14","location":{"id":1,"name":"fsn1"`},
		{"GET", "/servers?page=0", "", 422, `"fields":[{"messages":["must be`},
		{"GET", "/servers?per_page=many", "", 422, `"name":"per_page"`},
		{"GET", "/actions/1", "", 404, `"code":"not_found"`},
		{"POST", add, "{", 400, `"code":"json_error"`},
		{"POST", add, `{"destination": "pods", "gateway": "192.0.2.1"}`, 422, `"name":"destination"`},
		{"POST", add, `{"destination": "10.0.0.0/24", "gateway": "192.0.2.9"}`, 422, `"name":"gateway"`},
		{"POST", remove, `{"destination": "10.0.0.0/24", "gateway": "192.0.2.1"}`, 404, "route not found"},
		{"POST", "/networks/7/actions/add_route", "{}", 404, "network with ID '7' not found"},
	} {
		status, answer := p.rawAnswer(t, test.method, test.path, test.body)
		if status != test.status || !strings.Contains(answer, test.has) {
			t.Errorf("%s %s %s: got %d %s", test.method, test.path, test.body, status, answer)
		}
	}
}

func TestAnUnknownHetznerCallIsRefusedAndNoted(t *testing.T) {
	p := startHetzner(t, config{})
	_, _, volumeErr := p.Volume.GetByID(t.Context(), 1)
	_, _, deleteErr := p.Server.DeleteWithResult(t.Context(), &hcloud.Server{ID: 1})
	_, _, filterErr := p.Server.List(t.Context(), hcloud.ServerListOpts{ListOpts: hcloud.ListOpts{LabelSelector: "a=b"}})
	want := []string{"GET /v1/volumes/1", "DELETE /v1/servers/1", "GET /v1/servers?label_selector"}
	for i, err := range []error{volumeErr, deleteErr, filterErr} {
		if err == nil || !strings.Contains(err.Error(), "does not know the call "+want[i]) {
			t.Errorf("%s: got %v", want[i], err)
		}
	}
	if !slices.Equal(p.cloud.state.UnknownCalls, want) {
		t.Errorf("got %q", p.cloud.state.UnknownCalls)
	}
}
