package integration

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	eventsv1 "k8s.io/api/events/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"scopegate.io/scopegate/api/v1alpha1"
	"scopegate.io/scopegate/gates/follow"
)

func TestScopeSource(t *testing.T) {
	p := startPlatform(t)
	t.Run("template applies after a restart while the platform hangs", p.testTemplate)
	t.Run("writes again a Scope that was deleted unseen", p.testUnseenDeletion)
	for name, test := range map[string]func(*testing.T){
		"owns its Scope and policy":     p.testOwnership,
		"never adopts":                  p.testNoAdoption,
		"reads only a labelled Secret":  p.testSecrets,
		"pages past 10,000 rows":        p.testLargeProgram,
		"expires in an outage":          p.testStaleness,
		"closes when paused":            p.testPause,
		"holds a widening for approval": p.testManual,
		"survives a faulty platform":    p.testFaults,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t)
		})
	}
}

func answer(code int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(code)
		fmt.Fprint(w, body)
	}
}

func hang(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

// wantNoToken looks at the ScopeSource, its snapshot, its namespace's Events and the log.
func (f followed) wantNoToken() {
	f.Helper()
	var events eventsv1.EventList
	must(f.T, f.List(f.Context(), &events))
	source := get[v1alpha1.ScopeSource](f.space, "acme")
	written, err := json.Marshal([]any{events, source, follow.Decode(source.Status.Snapshot)})
	must(f.T, err)
	if strings.Contains(string(written), platformToken) {
		f.Errorf("the token is in %s", written)
	}
	if audited.sawToken.Load() {
		f.Error("the token is in the log")
	}
}

func (p *platform) testOwnership(t *testing.T) {
	f := p.follow(t, "*.example.com", "!pay.example.com", "!Anything that we do not run")
	f.start()
	status := f.wantReady("True/Synced").Status
	if *status.Entries != (v1alpha1.EntryCounts{Total: 3, Rules: 2, Unread: 1}) || len(status.Unread) != 1 || len(status.UnmappedExclusions) != 1 {
		t.Errorf("got %+v, unread %q, unmapped %q", status.Entries, status.Unread, status.UnmappedExclusions)
	}
	f.wantNoToken()
	f.wantScan("www.example.com", v1alpha1.ReasonInScope)
	f.wantScan("pay.example.com", v1alpha1.ReasonOutOfScope)
	f.create(newFinding("noise", "user-enumeration", www))
	f.wantReason("noise", v1alpha1.ReasonExcluded)

	owned := get[v1alpha1.Scope](f.space, "acme")
	if owned.Spec.Rubric != v1alpha1.RubricBounty || !owned.Spec.NotAfter.Time.Equal(status.LastSyncTime.Add(6*time.Hour)) {
		t.Errorf("got rubric %s and notAfter %s after a sync at %s", owned.Spec.Rubric, owned.Spec.NotAfter, status.LastSyncTime)
	}
	for _, patch := range []string{`{"spec": {"outOfScope": null}}`, `{"spec": {"notAfter": null}, "metadata": {"ownerReferences": null}}`} {
		wantError(t, f.tryPatch(owned, patch), "the ScopeSource acme owns this Scope")
	}
	wantError(t, f.tryPatch(f.source, `{"spec": {"template": {"inScope": [{"host": "*.com"}]}}}`), "spec.template.inScope[0].host")

	f.patch(owned, `{"spec": {"suspend": true}}`)
	f.publish(programState{entries: []string{"example.org"}})
	eventually(t, "the first allow", "example.org", func() string { return get[v1alpha1.Scope](f.space, "acme").Spec.InScope[0].Host })
	f.wantScan("example.org", v1alpha1.ReasonScopeInactive)
	f.patch(owned, `{"spec": {"suspend": false}}`)
	f.remove(owned)
	f.wantScan("example.org", v1alpha1.ReasonInScope)
}

func (p *platform) testUnseenDeletion(t *testing.T) {
	f := p.follow(t)
	f.start()
	f.wantReady("False/BadReply")
	link.freezeInformers(t)
	f.program.set(programState{entries: []string{"example.org"}})
	f.wantReady("True/Synced")
	f.remove(newScope("acme"))
	f.wantScan("example.org", v1alpha1.ReasonInScope)
}

func (p *platform) testNoAdoption(t *testing.T) {
	f := p.follow(t, "example.org")
	theirs := newScope("acme", "example.com")
	f.create(theirs)
	f.start()
	f.wantReady("False/NameTaken")
	if now := get[v1alpha1.Scope](f.space, "acme"); now.Generation != 1 || len(now.OwnerReferences) > 0 || get[v1alpha1.ExclusionPolicy](f.space, "acme") != nil {
		t.Errorf("the Scope became %+v, or a policy was made", now)
	}
	f.remove(theirs)
	f.wantScan("example.org", v1alpha1.ReasonInScope)
}

func (p *platform) testSecrets(t *testing.T) {
	f := p.follow(t, "example.org")
	f.patch(f.secret, `{"metadata": {"labels": null}, "stringData": {"token": "wrong-`+platformToken+`"}}`)
	f.start()
	f.wantReady("False/SecretUnavailable")
	if sent := f.program.requestCount(); sent > 0 {
		t.Errorf("an unlabelled Secret was sent %d times", sent)
	}
	f.patch(f.secret, `{"metadata": {"labels": {"scopegate.io/credentials": "hackerone"}}}`)
	f.wantReady("False/Unauthorized")
	f.wantEvents("acme", "SecretUnavailable", "Unauthorized")
	f.wantNoToken()
	if get[v1alpha1.Scope](f.space, "acme") != nil || metric(t, `scopegate_source_syncs_total{reason="Unauthorized"}`) == 0 {
		t.Error("a failed first sync made a Scope, or was not counted")
	}
}

func (p *platform) testLargeProgram(t *testing.T) {
	f := p.follow(t, append(numberedHosts(10_150), "!host-7.example.com")...)
	f.start()
	status := f.wantReady("True/Synced").Status
	if status.Entries.Rules != 10_151 || !strings.Contains(strings.Join(status.Warnings, " "), "notes are left out") {
		t.Errorf("got %+v and warnings %q", status.Entries, status.Warnings)
	}
	f.wantScan("host-10149.example.com", v1alpha1.ReasonInScope)
	f.wantScan("host-7.example.com", v1alpha1.ReasonOutOfScope)
	f.wantScan("host-10150.example.com", v1alpha1.ReasonNotListed)
}

func (p *platform) testStaleness(t *testing.T) {
	f := p.follow(t, "example.org")
	f.source.Spec.Interval, f.source.Spec.MaxStaleness = &metav1.Duration{Duration: time.Second}, &metav1.Duration{Duration: 4 * time.Second}
	f.start()
	f.wantScan("example.org", v1alpha1.ReasonInScope)
	f.program.set(programState{onAll: answer(http.StatusServiceUnavailable, "")})
	f.wantReady("False/PlatformUnavailable")
	f.wantScan("example.org", v1alpha1.ReasonScopeInactive)
	f.program.set(programState{entries: []string{"example.org"}})
	f.wantScan("example.org", v1alpha1.ReasonInScope)
}

func (p *platform) testPause(t *testing.T) {
	f := p.follow(t, "example.org")
	f.start()
	f.wantScan("example.org", v1alpha1.ReasonInScope)
	// With no rows the sync fails, and the pause must count all the same.
	f.publish(programState{paused: true})
	f.wantScan("example.org", v1alpha1.ReasonScopeInactive)
	f.publish(programState{paused: true, entries: []string{"example.org"}})
	f.wantReady("True/Paused")
	f.wantScan("example.org", v1alpha1.ReasonScopeInactive)
	f.publish(programState{entries: []string{"example.org"}})
	f.wantScan("example.org", v1alpha1.ReasonInScope)
}

func (p *platform) testManual(t *testing.T) {
	f := p.follow(t, "*.example.com", "example.net", "!pay.example.com")
	f.source.Spec.Widening = v1alpha1.WideningManual
	approve := func() {
		f.patch(f.source, fmt.Sprintf(`{"spec": {"approvedDigest": %q}}`, f.wantReady("True/AwaitingApproval").Status.Pending.Digest))
		f.wantReady("True/Synced")
	}
	f.start()
	f.wantScan("example.net", v1alpha1.ReasonNotListed)
	approve()
	f.wantScan("example.net", v1alpha1.ReasonInScope)

	f.publish(programState{entries: []string{"*.example.com", "example.org"}})
	f.wantScan("example.net", v1alpha1.ReasonNotListed)
	f.wantScan("example.org", v1alpha1.ReasonNotListed)
	f.wantScan("pay.example.com", v1alpha1.ReasonOutOfScope)
	approve()
	f.wantScan("example.org", v1alpha1.ReasonInScope)
	f.wantScan("pay.example.com", v1alpha1.ReasonInScope)
}

func (p *platform) testTemplate(t *testing.T) {
	f := p.follow(t, "vpn.example.com", "example.org", "!*.example.com")
	f.source.Spec.Template.InScope = []v1alpha1.Rule{{Host: "example.net"}}
	f.start()
	f.wantScan("example.net", v1alpha1.ReasonInScope)
	f.wantScan("vpn.example.com", v1alpha1.ReasonOutOfScope)
	notAfter := get[v1alpha1.Scope](f.space, "acme").Spec.NotAfter

	f.program.set(programState{onAll: hang})
	must(t, controller.stop())
	f.patch(f.source, `{"spec": {"template": {"outOfScope": [{"host": "not a host"}]}}}`)
	p.restartController(t)
	f.wantReady("False/Invalid")
	f.wantScan("example.org", v1alpha1.ReasonScopeInactive)

	f.patch(f.source, `{"spec": {"template": {"inScope": null, "outOfScope": null, "exceptions": ["vpn.example.com"]}}}`)
	f.wantScan("vpn.example.com", v1alpha1.ReasonInScope)
	f.wantScan("example.net", v1alpha1.ReasonNotListed)
	f.wantScan("example.org", v1alpha1.ReasonInScope)
	if now := get[v1alpha1.Scope](f.space, "acme").Spec.NotAfter; !now.Equal(notAfter) {
		t.Errorf("notAfter moved from %s to %s without a sync", notAfter, now)
	}
}

func (p *platform) testFaults(t *testing.T) {
	var strays atomic.Int32
	stranger := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { strays.Add(1) }))
	t.Cleanup(stranger.Close)
	linking := func(origin string) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			fmt.Fprintf(w, `{"data": [{"id": "201", "attributes": {"asset_identifier": "example.org", "eligible_for_submission": true}}], "links": {"next": %q}}`,
				origin+r.URL.RequestURI())
		}
	}
	// The deny is on page 3, so a sync that kept the first two would widen.
	entries := append(numberedHosts(200), "!host-1.example.com")
	for name, fault := range map[string]struct {
		programState
		reason string
	}{
		"429":                 {programState{onPage3: answer(429, `{"errors": [{"detail": "`+platformToken+`"}]}`)}, "RateLimited"},
		"500":                 {programState{onPage3: answer(500, platformToken)}, "PlatformUnavailable"},
		"hang":                {programState{onPage3: hang}, "PlatformUnavailable"},
		"truncated body":      {programState{onPage3: answer(200, `{"data": [{"id": "201"`)}, "BadReply"},
		"empty body":          {programState{onPage3: answer(200, "")}, "BadReply"},
		"empty page":          {programState{onPage3: answer(200, `{"data": []}`)}, "BadReply"},
		"empty object":        {programState{onAll: answer(200, `{}`)}, "BadReply"},
		"row without a side":  {programState{onPage3: answer(200, `{"data": [{"id": "201", "attributes": {"asset_identifier": "example.org"}}]}`)}, "BadReply"},
		"link loops":          {programState{onPage3: linking(p.URL)}, "BadReply"},
		"link leaves":         {programState{onPage3: linking(stranger.URL)}, "BadReply"},
		"redirect leaves":     {programState{onPage3: http.RedirectHandler(stranger.URL+"/"+platformToken, http.StatusFound).ServeHTTP}, "BadReply"},
		"program has gone":    {programState{onAll: http.NotFound}, "ProgramNotFound"},
		"reply has no bounds": {programState{onPage3: answer(200, strings.Repeat(" ", 9<<20)+`{"data": []}`)}, "BadReply"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := p.follow(t, entries...)
			f.start()
			f.wantReady("True/Synced")
			fault.entries = entries
			f.publish(fault.programState)
			f.wantReady("False/" + fault.reason)
			if owned := get[v1alpha1.Scope](f.space, "acme"); owned.Generation != 1 || strays.Load() > 0 {
				t.Errorf("the Scope is at generation %d, and another origin got %d requests", owned.Generation, strays.Load())
			}
			f.wantScan("host-1.example.com", v1alpha1.ReasonOutOfScope)
			f.wantNoToken()
		})
	}
}
