// Package gateway serves gRPC services as HTTP/JSON. Each method is a POST to its gRPC path, and runs
// the same handler as in gRPC, with the HTTP caller as its peer.
package gateway

import (
	"context"
	"mime"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/peer"
	"google.golang.org/grpc/status"

	"github.com/evidex-protocol/evidex/internal/httpapi/schema"
)

// Config says what bounds a call.
type Config struct {
	// MaxBytes bounds a request message, in JSON and in binary, and MaxMessages the messages within it.
	MaxBytes, MaxMessages int
	// Patience bounds the reading or writing of one message.
	Patience time.Duration
	// AnyHost reports whether a caller may know the server by any name. If not, it must use localhost or
	// an IP address, since a web page can point its own name at this machine.
	AnyHost func(*http.Request) bool
}

// A Gateway is an http.Handler.
type Gateway struct {
	config   Config
	routes   map[string]func(*Call) error
	services []string
	openAPI  func() ([]byte, error)

	// running is held for reading by each call, and for writing by Close.
	running sync.RWMutex
	closed  bool
}

// New returns a gateway with no services.
func New(config Config) *Gateway {
	g := &Gateway{config: config, routes: map[string]func(*Call) error{}}
	g.openAPI = sync.OnceValues(func() ([]byte, error) { return schema.OpenAPI(g.services) })
	return g
}

// Handle adds the route of a method. Its body is read only when serve asks for it. Call Handle before serving.
func (g *Gateway) Handle(service string, method grpc.StreamDesc, serve func(*Call) error) {
	if !slices.Contains(g.services, service) {
		g.services = append(g.services, service)
	}
	g.routes["/"+service+"/"+method.StreamName] = func(c *Call) error {
		c.manyRequests, c.manyResponses = method.ClientStreams, method.ServerStreams
		return serve(c)
	}
}

// Close waits for the calls that have begun, and refuses later ones.
func (g *Gateway) Close() {
	g.running.Lock()
	defer g.running.Unlock()
	g.closed = true
}

func (g *Gateway) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	g.running.RLock()
	defer g.running.RUnlock()
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "no-store")
	c := newCall(w, r, &g.config)
	c.finish(g.route(c, r))
}

func (g *Gateway) route(c *Call, r *http.Request) error {
	route := g.routes[r.URL.Path]
	switch {
	case g.closed:
		return status.Error(codes.Unavailable, "the server is shutting down; repeat the call")
	case len(r.Header.Values("Origin")) > 0:
		return status.Error(codes.PermissionDenied, "this server takes no calls from web pages; leave out the Origin header")
	case !isLiteral(r.Host) && !g.config.AnyHost(r):
		return status.Error(codes.PermissionDenied, "a server without tokens answers only to localhost or an IP address; put one in the URL")
	case r.URL.Path == "/openapi.json" && (r.Method == http.MethodGet || r.Method == http.MethodHead):
		document, err := g.openAPI()
		if err != nil {
			return err
		}
		return c.write(document)
	case route == nil:
		return misuse(http.StatusNotFound, codes.Unimplemented, "no method has this path; GET /openapi.json lists them")
	case r.Method != http.MethodPost:
		c.w.Header().Set("Allow", http.MethodPost)
		return misuse(http.StatusMethodNotAllowed, codes.InvalidArgument, "every call is a POST; with curl, give -d '{}'")
	case !isJSON(r.Header):
		// A browser sends another site a form's or plain text's types without asking it first.
		return misuse(http.StatusUnsupportedMediaType, codes.InvalidArgument, "send uncompressed UTF-8, with the header Content-Type: application/json")
	case r.URL.RawQuery != "":
		return malformed("a call has no query; put its fields in the body")
	}
	return route(c)
}

func callContext(r *http.Request) context.Context {
	caller := &peer.Peer{}
	if address, err := netip.ParseAddrPort(r.RemoteAddr); err == nil {
		caller.Addr = net.TCPAddrFromAddrPort(address)
	}
	if r.TLS != nil {
		caller.AuthInfo = credentials.TLSInfo{State: *r.TLS}
	}
	return metadata.NewIncomingContext(peer.NewContext(r.Context(), caller), metadata.MD{"authorization": r.Header.Values("Authorization")})
}

// isLiteral reports whether a Host header names this machine without the help of DNS.
func isLiteral(hostPort string) bool {
	host, _, err := net.SplitHostPort(hostPort)
	if err != nil {
		host = strings.Trim(hostPort, "[]")
	}
	_, err = netip.ParseAddr(host)
	return err == nil || strings.EqualFold(host, "localhost")
}

func isJSON(header http.Header) bool {
	kind, parameters, err := mime.ParseMediaType(header.Get("Content-Type"))
	return err == nil && (kind == jsonType || kind == linesType) &&
		slices.Contains([]string{"", "utf-8", "utf8"}, strings.ToLower(parameters["charset"])) &&
		slices.Contains([]string{"", "identity"}, header.Get("Content-Encoding"))
}
