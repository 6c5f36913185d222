package main

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/ccm-repro/ccm-repro/images/internal/cloudapi"
)

// describeLookup gives the error of a lookup, or the internal address and the placement of each instance that it finds.
func describeLookup(t *testing.T, client *cloudapi.Client, name string) string {
	found, err := client.Instances(t.Context(), name)
	if err != nil {
		_, answer, _ := strings.Cut(err.Error(), ": ")
		return answer
	}
	var described []string
	for _, instance := range found {
		described = append(described, fmt.Sprintf("%q in %v", instance.InternalIP, instance.Placement))
	}
	return strings.Join(described, " and ")
}

func repairFault(t *testing.T, cloud *cloud, kind faultKind) {
	request := httptest.NewRequestWithContext(t.Context(), http.MethodDelete, "/", nil)
	request.SetPathValue("kind", string(kind))
	cloud.locked(cloud.endFaults)(httptest.NewRecorder(), request)
}

func TestRefusedCredentialsStopTheRightTokenUntilTheFaultIsEnded(t *testing.T) {
	cloud := newCloud(config{Provider: "zork", Token: "right", Faults: []fault{{Kind: refusedCredentials}}})
	server := httptest.NewServer(cloud.api())
	defer server.Close()
	repairFault(t, cloud, "another")
	if _, err := cloudapi.SignIn(t.Context(), server.URL, "right"); err == nil || !strings.Contains(err.Error(), "401 Unauthorized") {
		t.Errorf("with the fault, got %v", err)
	}
	repairFault(t, cloud, refusedCredentials)
	if _, err := cloudapi.SignIn(t.Context(), server.URL, "right"); err != nil {
		t.Errorf("after the fault, got %v", err)
	}
	if _, err := cloudapi.SignIn(t.Context(), server.URL, "wrong"); err == nil {
		t.Error("after the fault, a wrong token is accepted")
	}
}

func TestAnUnreachableCloudRefusesConnectionsUntilTheFaultIsEnded(t *testing.T) {
	// This server only finds a free port.
	placeholder := httptest.NewServer(nil)
	placeholder.Close()
	cloud := newCloud(config{Provider: "zork", Token: "right", Faults: []fault{{Kind: unreachable}}})
	listening := make(chan struct{})
	cloud.whenReachable(func() {
		serve(listen(placeholder.Listener.Addr().String()), cloud.api())
		close(listening)
	})
	repairFault(t, cloud, "another")
	if _, err := cloudapi.SignIn(t.Context(), placeholder.URL, "right"); !errors.Is(err, syscall.ECONNREFUSED) {
		t.Errorf("with the fault, got %v", err)
	}
	repairFault(t, cloud, unreachable)
	repairFault(t, cloud, unreachable) // A scenario may end it twice.
	select {
	case <-listening:
	case <-time.After(time.Minute):
		t.Fatal("the API never listened")
	}
	if _, err := cloudapi.SignIn(t.Context(), placeholder.URL, "right"); err != nil {
		t.Errorf("after the fault, got %v", err)
	}
}

func TestAFaultStrikesItsInstanceUntilItIsEnded(t *testing.T) {
	const soundA, soundB = `"192.0.2.1" in &{zone-a}`, `"192.0.2.2" in &{zone-a}`
	for _, test := range []struct {
		fault        fault
		wantA, wantB string
	}{
		{fault{Kind: permissionDenied, Node: "a"}, "403 Forbidden: the token's role lacks the permission instances.list", soundB},
		{fault{Kind: throttled, Message: "slow down"}, "429 Too Many Requests: slow down", "429 Too Many Requests: slow down"},
		{fault{Kind: otherError, Node: "b", Message: "it is locked"}, soundA, "409 Conflict: it is locked"},
		{fault{Kind: noInstance, Node: "a"}, "", soundB},
		{fault{Kind: twoInstances, Node: "a"}, `"" in &{zone-a} and ` + soundA, soundB},
		{fault{Kind: noAddress}, `"" in &{zone-a}`, `"" in &{zone-a}`},
		{fault{Kind: noPlacement, Node: "a"}, `"192.0.2.1" in <nil>`, soundB},
	} {
		t.Run(string(test.fault.Kind), func(t *testing.T) {
			addresses := map[string]string{"a": "192.0.2.1", "b": "192.0.2.2"}
			cloud := newCloud(config{Provider: "zork", Token: "right", Instances: addresses, Faults: []fault{test.fault}})
			server := httptest.NewServer(cloud.api())
			defer server.Close()
			client, err := cloudapi.SignIn(t.Context(), server.URL, "right")
			if err != nil {
				t.Fatal(err)
			}
			expectAfterEnding := func(kind faultKind, wantA, wantB string) {
				repairFault(t, cloud, kind)
				a, b := describeLookup(t, client, "a"), describeLookup(t, client, "b")
				if a != wantA || b != wantB {
					t.Errorf("after the end of %s, got %s; %s\nwant %s; %s", kind, a, b, wantA, wantB)
				}
			}
			expectAfterEnding("another", test.wantA, test.wantB)
			expectAfterEnding(test.fault.Kind, soundA, soundB)
		})
	}
}
