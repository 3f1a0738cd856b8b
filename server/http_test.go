package server

import (
	"bufio"
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"
)

const (
	capabilitiesPath = "/evidex.v1.ExchangeService/GetCapabilities"
	openRunPath      = "/evidex.v1.ExchangeService/OpenRun"
	watchPath        = "/evidex.v1.LedgerService/WatchEntries"
)

// site is a lab's HTTP port.
type site struct {
	url    string
	client *http.Client
}

func (l lab) startSite(t *testing.T) site {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	go l.ServeJSON(listener) //nolint:errcheck // A failure shows in the calls.
	return site{"http://" + listener.Addr().String(), &http.Client{Transport: &http.Transport{DisableKeepAlives: true}}}
}

// start makes a call with these header names and values, of which "Method" and "Host" go where they belong.
func (s site) start(t *testing.T, path string, body io.Reader, headers ...string) (*http.Response, error) {
	request, err := http.NewRequestWithContext(bounded(t), http.MethodPost, s.url+path, body)
	check(t, err)
	request.Header.Set("Content-Type", "application/json")
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host, request.Method = request.Header.Get("Host"), cmp.Or(request.Header.Get("Method"), http.MethodPost)
	return s.client.Do(request)
}

type reply struct {
	status int
	header http.Header
	body   string
}

func (s site) post(t *testing.T, path, body string, headers ...string) reply {
	t.Helper()
	response, err := s.start(t, path, strings.NewReader(body), headers...)
	check(t, err)
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	check(t, err)
	return reply{response.StatusCode, response.Header, string(data)}
}

func (r reply) want(t *testing.T, status int, part string) {
	t.Helper()
	if r.status != status || !strings.Contains(r.body, part) {
		t.Errorf("got %d %.300s, want %d with %s", r.status, r.body, status, part)
	}
}

func token(secret string) []string { return []string{"Authorization", "Bearer " + secret} }

func TestAWebPageCannotReachAServerWithoutTokens(t *testing.T) {
	l := startLab(t, Config{Tokens: map[string]string{}})
	s := l.startSite(t)
	for name, test := range map[string]struct {
		headers []string
		status  int
	}{
		"a form":              {[]string{"Content-Type", "application/x-www-form-urlencoded"}, 415},
		"a form with a file":  {[]string{"Content-Type", "multipart/form-data; boundary=application/json"}, 415},
		"text":                {[]string{"Content-Type", "text/plain; application/json"}, 415},
		"a list of types":     {[]string{"Content-Type", "application/json, text/plain"}, 415},
		"a blob":              {[]string{"Content-Type", ""}, 415},
		"a link":              {[]string{"Method", "GET"}, 405},
		"a preflight":         {[]string{"Method", "OPTIONS", "Origin", "https://page.example"}, 403},
		"another origin":      {[]string{"Origin", "https://page.example"}, 403},
		"another local port":  {[]string{"Origin", "http://localhost:8888"}, 403},
		"a sandboxed frame":   {[]string{"Origin", "null"}, 403},
		"a rebound name":      {[]string{"Host", "page.example:7342"}, 403},
		"one that looks near": {[]string{"Host", "127.0.0.1.page.example"}, 403},
		"and a made-up token": {[]string{"Host", "localhost.page.example", "Authorization", "Bearer x"}, 403},
	} {
		r := s.post(t, openRunPath, `{"request_id":"r"}`, test.headers...)
		if r.status != test.status || r.header.Get("Access-Control-Allow-Origin") != "" {
			t.Errorf("%s: got %v, want %d", name, r, test.status)
		}
	}
	for _, host := range []string{"LOCALHOST:1", "localhost", "127.0.0.1", "[::1]:1", "[::1]"} {
		s.post(t, "/evidex.v1.ExchangeService/ListRuns", "", "Host", host, "Content-Type", "Application/JSON; charset=UTF-8").want(t, 200, `"runs":[]`)
	}

	_, secret, err := l.store.CreateToken(t.Context(), "alice", time.Time{})
	check(t, err)
	s.post(t, capabilitiesPath, "{}", append(token(secret), "Host", "evidex.example")...).want(t, 200, `"principal":"alice"`)
}

func TestHTTPHasTheSameTLSAndCertificates(t *testing.T) {
	servers, clients := x509.NewCertPool(), x509.NewCertPool()
	dave := selfSigned(t, "dave", clients)
	s := startLab(t, Config{TLS: &tls.Config{Certificates: selfSigned(t, "lab", servers), ClientCAs: clients, ClientAuth: tls.VerifyClientCertIfGiven}}).startSite(t)
	s.post(t, capabilitiesPath, "{}", token("alice")...).want(t, 400, "HTTPS")
	s.url = strings.Replace(s.url, "http", "https", 1)
	for _, http2 := range []bool{false, true} {
		use := func(certificates []tls.Certificate) {
			config := &tls.Config{RootCAs: servers, Certificates: certificates}
			s.client.Transport = &http.Transport{TLSClientConfig: config, ForceAttemptHTTP2: http2, DisableKeepAlives: true}
		}
		use(dave)
		s.post(t, capabilitiesPath, "{}").want(t, 200, `"principal":"dave"`)
		s.post(t, capabilitiesPath, "{}", token("alice")...).want(t, 200, `"principal":"alice"`)
		s.post(t, capabilitiesPath, "{}", token("guess")...).want(t, 401, "UNAUTHENTICATED")
		use(nil)
		s.post(t, capabilitiesPath, "{}").want(t, 401, "UNAUTHENTICATED")
	}
}

// exposed is a loopback listener that claims to be on every interface.
type exposed struct{ net.Listener }

func (exposed) Addr() net.Addr { return &net.TCPAddr{IP: net.IPv4zero} }

func TestHTTPIsNotExposedWithoutTLS(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(t, err)
	if err := startLab(t, Config{}).ServeJSON(exposed{listener}); !errors.Is(err, ErrExposed) {
		t.Fatalf("got %v", err)
	}
}

func TestHTTPSharesThePrincipalsRateLimit(t *testing.T) {
	l := startLab(t, Config{CallsPerSecond: 0.01})
	s := l.startSite(t)
	_, err := l.as(t, "alice").Capabilities(t.Context())
	check(t, err)
	r := s.post(t, capabilitiesPath, "{}", token("alice")...)
	if r.want(t, 429, `"reason":"RATE_LIMITED"`); r.header.Get("Retry-After") == "" {
		t.Error("there is no Retry-After")
	}
	s.post(t, capabilitiesPath, "{}", token("bob")...).want(t, 200, "bob")
}

func TestHTTPHasTheSameLimits(t *testing.T) {
	s := startLab(t, Config{}).startSite(t)
	const validate = "/evidex.v1.ExchangeService/Validate"
	s.post(t, validate, `{"items":[`+strings.Repeat(`{},`, maxBatchItems)+`{}]}`, token("alice")...).want(t, 400, "BATCH_TOO_LARGE")
	s.post(t, validate, `{"items":[{"observation_json":"`+strings.Repeat("A", maxRequestBytes)+`"}]}`, token("alice")...).want(t, 413, "RESOURCE_EXHAUSTED")
	s.post(t, validate, `not JSON`).want(t, 401, "UNAUTHENTICATED")
	s.post(t, "/grpc.health.v1.Health/Check", `{}`).want(t, 404, "UNIMPLEMENTED")
}

func TestAStalledBodyIsCutOff(t *testing.T) {
	s := startLab(t, Config{StallTimeout: 500 * time.Millisecond}).startSite(t)
	for _, path := range []string{openRunPath, "/evidex.v1.ScoringService/UploadSuite"} {
		conn, err := net.Dial("tcp", strings.TrimPrefix(s.url, "http://"))
		check(t, err)
		defer conn.Close()
		_, err = io.WriteString(conn, "POST "+path+" HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer alice\r\nContent-Type: application/json\r\nContent-Length: 9\r\n\r\n{")
		check(t, err)
		check(t, conn.SetReadDeadline(time.Now().Add(patienceOfTests)))
		if got, err := io.ReadAll(conn); err != nil || !strings.HasPrefix(string(got), "HTTP/1.1 504") || !strings.Contains(string(got), "DEADLINE_EXCEEDED") {
			t.Errorf("%s: got %q, %v", path, got, err)
		}
	}
}

func TestAWatchOverHTTPOutlastsSilenceAndEndsWithItsError(t *testing.T) {
	const patience = 500 * time.Millisecond
	l := startLab(t, Config{MaxStreams: 1, StallTimeout: patience})
	s, alice := l.startSite(t), l.as(t, "alice")
	id := openWith(t, alice)
	request := `{"run_id":"` + id + `"}`
	response, err := s.start(t, watchPath, strings.NewReader(request), token("alice")...)
	check(t, err)
	defer response.Body.Close()
	lines := bufio.NewScanner(response.Body)
	wantLine := func(prefix string) {
		t.Helper()
		if !lines.Scan() || !strings.HasPrefix(lines.Text(), prefix) {
			t.Fatalf("got %q (%v), want %s", lines.Text(), lines.Err(), prefix)
		}
	}
	wantLine(`{"result":{"entries":[{"index":"0"`)
	s.post(t, watchPath, request, token("alice")...).want(t, 429, "RATE_LIMITED")
	time.Sleep(2 * patience)
	_, err = alice.Submit(t.Context(), id, plain("a", ""))
	check(t, err)
	wantLine(`{"result":{"entries":[{"index":"1"`)
	check(t, l.Shutdown(context.Background()))
	wantLine(`{"error":{"code":"UNAVAILABLE"`)
}
