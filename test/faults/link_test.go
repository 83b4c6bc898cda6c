package faults

import (
	"encoding/pem"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"k8s.io/client-go/rest"

	"scopegate.io/scopegate/internal/controlplane"
)

// quiet drops the proxies' complaints about connections that a test broke on purpose.
var quiet = log.New(io.Discard, "", 0)

// link carries a replica's requests to the API server.
type link struct {
	config *rest.Config
	// open is locked while the link is cut.
	open sync.RWMutex
	// watches holds a lock for each resource, which is locked while its watch is cut.
	watches   sync.Map
	succeeded atomic.Pointer[func(*http.Request)]
}

func newLink(t *testing.T) *link {
	t.Helper()
	config := plane.As(controlplane.ControllerUser)
	transport, err := rest.TransportFor(config)
	must(t, err)
	apiServer, err := url.Parse(config.Host)
	must(t, err)

	l := &link{}
	server := httptest.NewUnstartedServer(&httputil.ReverseProxy{
		Rewrite: func(request *httputil.ProxyRequest) {
			pass(&l.open)
			request.SetURL(apiServer)
		},
		ModifyResponse: func(response *http.Response) error {
			if succeeded := l.succeeded.Load(); succeeded != nil && response.StatusCode < http.StatusMultipleChoices {
				(*succeeded)(response.Request)
			}
			response.Body = heldBody{response.Body, &l.open}
			if request := response.Request.URL; request.Query().Has("watch") {
				response.Body = heldBody{response.Body, l.watchOf(path.Base(request.Path))}
			}
			return nil
		},
		Transport: transport, FlushInterval: -1, ErrorLog: quiet,
	})
	server.EnableHTTP2, server.Config.ErrorLog = true, quiet
	server.StartTLS()
	t.Cleanup(server.Close)
	l.config = &rest.Config{Host: server.URL}
	l.config.CAData = pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	return l
}

// cut holds back every request, answer and watch event. It closes nothing, so the replica gets no
// error that would tell it that its informers are behind.
func (l *link) cut(t *testing.T) (mend func()) { return hold(t, &l.open) }

// cutWatch holds back the events of one resource alone, until the test ends.
func (l *link) cutWatch(t *testing.T, resource string) { hold(t, l.watchOf(resource)) }

func (l *link) watchOf(resource string) *sync.RWMutex {
	gate, _ := l.watches.LoadOrStore(resource, &sync.RWMutex{})
	return gate.(*sync.RWMutex)
}

func hold(t *testing.T, gate *sync.RWMutex) (release func()) {
	gate.Lock()
	release = sync.OnceFunc(gate.Unlock)
	t.Cleanup(release)
	return release
}

func pass(gate *sync.RWMutex) {
	gate.RLock()
	defer gate.RUnlock()
}

// afterWrite calls do once, when a write to a path with this prefix is stored and the replica has yet to hear so.
func (l *link) afterWrite(prefix string, do func()) {
	once := sync.OnceFunc(do)
	l.succeeded.Store(new(func(request *http.Request) {
		if request.Method != http.MethodGet && strings.HasPrefix(request.URL.Path, prefix) {
			once()
		}
	}))
}

type heldBody struct {
	io.ReadCloser
	gate *sync.RWMutex
}

func (b heldBody) Read(into []byte) (int, error) {
	defer pass(b.gate)
	return b.ReadCloser.Read(into)
}
