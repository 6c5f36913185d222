package run

import "github.com/ccm-repro/ccm-repro/harness/internal/triage/diagnose/cause"

// Replay says how much of a cluster's failure was reproduced as it was, and what was made up.
type Replay struct {
	Faithful  []string `json:"faithful"`
	Simulated []string `json:"simulated"`
	// OnlyCause is set if the replay has the cluster's cause, with another error.
	OnlyCause *OnlyCause `json:"onlyCause,omitempty"`
	// Advice is for OnlyCause, if a stand-in runs.
	Advice string `json:"-"`
	// CompareErrors sets the cluster's error beside that of the cause which the replay found. It may be nil.
	CompareErrors func(found cause.Cause) (original, replayed string, differ bool) `json:"-"`
}

// OnlyCause quotes the two errors of a replay that reproduced no more than the cause.
type OnlyCause struct {
	OriginalError string `json:"originalError"`
	ReplayedError string `json:"replayedError"`
	// Advice says how to come closer. It is empty if the real program ran already.
	Advice string `json:"advice,omitempty"`
}

// OnlyCause returns nil unless this is a replay whose error differs from the cluster's.
func (r Result) OnlyCause() *OnlyCause {
	if r.Replay == nil {
		return nil
	}
	return r.Replay.OnlyCause
}

// compareErrors notes it in a replay's result if the cause that was found has another error than the cluster's.
func (r *Result) compareErrors(found cause.Cause) {
	if r.Replay == nil || r.Replay.CompareErrors == nil {
		return
	}
	original, replayed, differ := r.Replay.CompareErrors(found)
	if !differ {
		return
	}
	compared := *r.Replay // The options keep theirs as it is.
	compared.OnlyCause = &OnlyCause{OriginalError: original, ReplayedError: replayed}
	if len(r.RealImages) == 0 {
		compared.OnlyCause.Advice = r.Replay.Advice
	}
	r.Replay = &compared
}
