package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// The scenarios' cloud-config names this project and this region.
const stackitServers = "/v2/projects/00000000-0000-4000-8000-000000000001/regions/eu01/servers"

type stackitAPI struct {
	http.Handler
	cloud *cloud
}

// specifiedServer has what the controller reads of a server, and what the specification requires, under the specification's names.
type specifiedServer struct {
	ID, Name, Status, MachineType, AvailabilityZone string

	NICs []struct {
		NICID, NetworkID, NetworkName, MAC, IPv4, PublicIP string

		NICSecurity *bool
	}
}

func startStackit(faults ...fault) stackitAPI {
	instances := map[string]string{"a": "192.0.2.1", "b": "192.0.2.2"}
	cloud := newCloud(config{API: "stackit", Token: "right", Instances: instances, Faults: faults})
	return stackitAPI{Handler: adapters["stackit"].handler(cloud), cloud: cloud}
}

func (a stackitAPI) call(t *testing.T, method, path, authorization string) *httptest.ResponseRecorder {
	request := httptest.NewRequestWithContext(t.Context(), method, path, http.NoBody)
	request.Header.Set("Authorization", authorization)
	answer := httptest.NewRecorder()
	a.ServeHTTP(answer, request)
	if answer.Header().Get("Content-Type") != "application/json" || !json.Valid(answer.Body.Bytes()) {
		t.Fatalf("%s: got %v and %s", path, answer.Header(), answer.Body)
	}
	return answer
}

func (a stackitAPI) get(t *testing.T, path string) *httptest.ResponseRecorder {
	return a.call(t, http.MethodGet, path, "Bearer right")
}

func (a stackitAPI) pathOf(name string) string {
	return stackitServers + "/" + strings.TrimPrefix(a.cloud.state.Instances[name].ProviderID, "stackit://")
}

func decodeAnswer[T any](t *testing.T, answer *httptest.ResponseRecorder) T {
	var value T
	if err := json.Unmarshal(answer.Body.Bytes(), &value); err != nil {
		t.Fatal(err)
	}
	return value
}

func statusAndBody(answer *httptest.ResponseRecorder) string {
	return fmt.Sprint(answer.Code, " ", strings.TrimSpace(answer.Body.String()))
}

// describe gives the error of a call, or the name, the addresses and the zone of each server in its answer.
func (a stackitAPI) describe(t *testing.T, path string) string {
	answer := a.get(t, path)
	if answer.Code != http.StatusOK {
		return statusAndBody(answer)
	}
	servers := decodeAnswer[struct{ Items []specifiedServer }](t, answer).Items
	if servers == nil {
		servers = []specifiedServer{decodeAnswer[specifiedServer](t, answer)}
	}
	var described []string
	for _, server := range servers {
		words := []string{server.Name}
		for _, nic := range server.NICs {
			words = append(words, nic.IPv4, nic.PublicIP)
		}
		if server.AvailabilityZone != "" {
			words = append(words, server.AvailabilityZone)
		}
		described = append(described, strings.Join(words, " "))
	}
	return strings.Join(described, ", ")
}

func TestStackitServersAreTheCloudsInstances(t *testing.T) {
	uuid := regexp.MustCompile(`^[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12}$`)
	mac := regexp.MustCompile(`^([0-9a-f]{2}:){5}[0-9a-f]{2}$`)
	a := startStackit()
	listed := decodeAnswer[struct{ Items []specifiedServer }](t, a.get(t, stackitServers+"?details=true")).Items
	if len(listed) != 2 || listed[0].ID == listed[1].ID {
		t.Fatalf("got %+v", listed)
	}
	server := decodeAnswer[specifiedServer](t, a.get(t, stackitServers+"/"+listed[1].ID+"?details=true"))
	instance := a.cloud.state.Instances["b"]
	if "stackit://"+server.ID != instance.ProviderID || !uuid.MatchString(server.ID) {
		t.Errorf("got the id %s for %s", server.ID, instance.ProviderID)
	}
	if server.Name != "b" || server.Status != "ACTIVE" || server.MachineType == "" || len(server.NICs) != 1 {
		t.Fatalf("got %+v", server)
	}
	nic := server.NICs[0]
	if nic.IPv4 != instance.InternalIP || nic.PublicIP != instance.ExternalIP {
		t.Errorf("got %+v for %+v", nic, instance)
	}
	hasIDs := uuid.MatchString(nic.NICID) && uuid.MatchString(nic.NetworkID) && mac.MatchString(nic.MAC)
	if !hasIDs || nic.NetworkName == "" || nic.NICSecurity == nil {
		t.Errorf("a required field is absent or malformed in %+v", nic)
	}
}

// Go's decoder ignores the case of a key, which a client's check of the required fields does not.
func TestStackitSpellsEachKeyAsSpecified(t *testing.T) {
	body := startStackit().get(t, stackitServers+"?details=true").Body.String()
	const keys = "items id name status powerStatus machineType createdAt availabilityZone " +
		"nics nicId networkId networkName mac nicSecurity ipv4 publicIp"
	for key := range strings.FieldsSeq(keys) {
		if !strings.Contains(body, `"`+key+`":`) {
			t.Errorf("%s is not in %s", key, body)
		}
	}
}

func TestStackitShowsInterfacesOnlyWithDetails(t *testing.T) {
	a := startStackit()
	for path, want := range map[string]string{
		stackitServers:                    "a eu01-1, b eu01-1",
		stackitServers + "?details=false": "a eu01-1, b eu01-1",
		a.pathOf("a"):                     "a eu01-1",
		a.pathOf("a") + "?details=true":   "a 192.0.2.1 203.0.113.1 eu01-1",
	} {
		if got := a.describe(t, path); got != want {
			t.Errorf("%s: got %s, want %s", path, got, want)
		}
	}
}

func TestStackitWordsEachFault(t *testing.T) {
	const (
		soundA       = "a 192.0.2.1 203.0.113.1 eu01-1"
		soundB       = "b 192.0.2.2 203.0.113.2 eu01-1"
		unauthorized = `401 {"code":401,"msg":"Unauthorized"}`
		forbidden    = `403 {"code":403,"msg":"Forbidden"}`
		noRole       = `403 {"code":403,"msg":"no role"}`
		tooMany      = `429 {"code":429,"msg":"Too Many Requests"}`
		broken       = `500 {"code":500,"msg":"it broke"}`
	)
	for _, test := range []struct {
		kind          faultKind
		message       string
		all, ofA, ofB string
	}{
		{refusedCredentials, "", unauthorized, unauthorized, unauthorized},
		{permissionDenied, "", forbidden, forbidden, soundB},
		{permissionDenied, "no role", noRole, noRole, soundB},
		{throttled, "", tooMany, tooMany, soundB},
		{otherError, "it broke", broken, broken, soundB},
		{noInstance, "", soundB, `404 {"code":404,"msg":"server not found"}`, soundB},
		{twoInstances, "", "a eu01-1, " + soundA + ", " + soundB, soundA, soundB},
		{noAddress, "", "a eu01-1, " + soundB, "a eu01-1", soundB},
		{noPlacement, "", "a 192.0.2.1 203.0.113.1, " + soundB, "a 192.0.2.1 203.0.113.1", soundB},
	} {
		a := startStackit(fault{Kind: test.kind, Node: "a", Message: test.message})
		for path, want := range map[string]string{stackitServers: test.all, a.pathOf("a"): test.ofA, a.pathOf("b"): test.ofB} {
			if got := a.describe(t, path+"?details=true"); got != want {
				t.Errorf("%s: %s:\ngot  %s\nwant %s", test.kind, path, got, want)
			}
		}
	}
}

func TestStackitRefusesAWrongToken(t *testing.T) {
	requestID := regexp.MustCompile(`^req-[0-9a-f]{32}$`)
	for _, authorization := range []string{"", "right", "Bearer wrong"} {
		answer := startStackit().call(t, http.MethodGet, stackitServers, authorization)
		if answer.Code != http.StatusUnauthorized || !requestID.MatchString(answer.Header().Get("X-Request-Id")) {
			t.Errorf("%q: got %s and %v", authorization, statusAndBody(answer), answer.Header())
		}
	}
}

func TestWhatStackitLacksAndBadInput(t *testing.T) {
	const absent = "00000000-0000-4000-8000-00000000dead"
	a := startStackit()
	inOtherRegion := strings.NewReplacer("eu01", "eu02").Replace
	for path, want := range map[string]string{
		inOtherRegion(stackitServers):                      `200 {"items":[]}`,
		inOtherRegion(a.pathOf("a")):                       `404 {"code":404,"msg":"server not found"}`,
		stackitServers + "/" + absent:                      `404 {"code":404,"msg":"server not found"}`,
		stackitServers + "/a":                              `400 {"code":400,"msg":"invalid uuid"}`,
		stackitServers + "?details=many":                   `400 {"code":400,"msg":"the parameter details must be true or false"}`,
		"/v2/projects/" + absent + "/regions/eu01/servers": `404 {"code":404,"msg":"project not found"}`,
		"/v2/projects/mine/regions/eu01/servers":           `400 {"code":400,"msg":"invalid uuid"}`,
	} {
		if got := statusAndBody(a.get(t, path)); got != want {
			t.Errorf("%s: got %s, want %s", path, got, want)
		}
	}
	if len(a.cloud.state.UnknownCalls) > 0 {
		t.Errorf("got %q", a.cloud.state.UnknownCalls)
	}
}

func TestAnUnknownStackitCallIsRefusedAndNoted(t *testing.T) {
	a := startStackit()
	calls := []string{
		"GET " + strings.Replace(stackitServers, "servers", "load-balancers", 1),
		"DELETE " + a.pathOf("a"),
		"GET " + stackitServers + "?label_selector",
	}
	for _, call := range calls {
		method, path, _ := strings.Cut(call, " ")
		answer := a.call(t, method, path, "Bearer right")
		if answer.Code != http.StatusNotImplemented || !strings.Contains(answer.Body.String(), "does not know the call "+call) {
			t.Errorf("%s: got %s", call, statusAndBody(answer))
		}
	}
	if !slices.Equal(a.cloud.state.UnknownCalls, calls) {
		t.Errorf("got %q", a.cloud.state.UnknownCalls)
	}
}
