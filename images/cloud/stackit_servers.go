package main

import (
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/ccm-repro/ccm-repro/images/internal/cloudapi"
)

type stackitServer struct {
	ID               string       `json:"id"`
	Name             string       `json:"name"`
	Status           string       `json:"status"`
	PowerStatus      string       `json:"powerStatus"`
	MachineType      string       `json:"machineType"`
	CreatedAt        time.Time    `json:"createdAt"`
	AvailabilityZone string       `json:"availabilityZone,omitempty"`
	NICs             []stackitNIC `json:"nics,omitempty"`
}

type stackitNIC struct {
	ID          string `json:"nicId"`
	NetworkID   string `json:"networkId"`
	NetworkName string `json:"networkName"`
	MAC         string `json:"mac"`
	Security    bool   `json:"nicSecurity"`
	IPv4        string `json:"ipv4,omitempty"`
	PublicIP    string `json:"publicIp,omitempty"`
}

func (s *stackit) listServers(w http.ResponseWriter, r *http.Request) {
	found, refusal := s.cloud.lookUp(func(cloudapi.Instance) bool { return isInStackitRegion(r) })
	if refusal.Kind != "" {
		stackitRefusal(w, refusal)
		return
	}
	servers := []stackitServer{}
	for _, instance := range found {
		servers = append(servers, s.server(r, instance))
	}
	reply(w, map[string]any{"items": servers})
}

func (s *stackit) getServer(w http.ResponseWriter, r *http.Request) {
	if !stackitUUID.MatchString(r.PathValue("id")) {
		stackitError(w, http.StatusBadRequest, "invalid uuid")
		return
	}
	providerID := stackitPrefix + r.PathValue("id")
	found, refusal := s.cloud.lookUp(func(instance cloudapi.Instance) bool {
		return isInStackitRegion(r) && instance.ProviderID == providerID
	})
	switch {
	case refusal.Kind != "":
		stackitRefusal(w, refusal)
	case len(found) == 0:
		stackitError(w, http.StatusNotFound, "server not found")
	default:
		reply(w, s.server(r, found[0]))
	}
}

func isInStackitRegion(r *http.Request) bool { return r.PathValue("region") == stackitRegion }

// server describes an instance. Its network interface is shown only to a call that asks for details.
func (s *stackit) server(r *http.Request, instance cloudapi.Instance) stackitServer {
	server := stackitServer{
		ID:          strings.TrimPrefix(instance.ProviderID, stackitPrefix),
		Name:        instance.Name,
		Status:      "ACTIVE",
		PowerStatus: "RUNNING",
		MachineType: stackitMachineType,
		CreatedAt:   s.created,
	}
	if instance.Placement != nil {
		server.AvailabilityZone = stackitZone
	}
	wantsDetails := r.URL.Query().Get("details") == "true"
	hasAddress := instance.InternalIP != "" || instance.ExternalIP != ""
	if wantsDetails && hasAddress {
		server.NICs = []stackitNIC{newStackitNIC(server.ID, instance)}
	}
	return server
}

// newStackitNIC takes the interface's id and MAC address from the server's id, so that every call gives the same.
func newStackitNIC(serverID string, instance cloudapi.Instance) stackitNIC {
	return stackitNIC{
		ID:          serverID[:8] + "-0000-4000-8000-000000000003",
		NetworkID:   stackitNetwork,
		NetworkName: "nodes",
		MAC:         fmt.Sprintf("02:00:00:%s:%s:%s", serverID[0:2], serverID[2:4], serverID[4:6]),
		Security:    true,
		IPv4:        instance.InternalIP,
		PublicIP:    instance.ExternalIP,
	}
}
