// Package gateway serves gRPC services as HTTP/JSON. Each method is a POST to its gRPC path, and runs
// the same generated handler behind the same interceptors, with the HTTP caller as its peer.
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

// Config says what a call passes through, and what bounds it.
type Config struct {
	// Unary and Stream are the interceptors, outermost first. They all run before a body is read.
	Unary  []grpc.UnaryServerInterceptor
	Stream []grpc.StreamServerInterceptor
	// MaxBytes bounds a request message, in JSON and in binary, and MaxMessages the messages within it.
	MaxBytes, MaxMessages int
	// Patience bounds the reading or writing of one message.
	Patience time.Duration
	// AnyHost reports whether a caller may know the server by any name. If not, it must use localhost or
	// an IP address, since a web page can point its own name at this machine.
	AnyHost func(*http.Request) bool
}

// A Gateway is an http.Handler and a grpc.ServiceRegistrar.
type Gateway struct {
	config   Config
	routes   map[string]func(*call) error
	services []string
	openAPI  func() ([]byte, error)

	// running is held for reading by each call, and for writing by Close.
	running sync.RWMutex
	closed  bool
}

// New returns a gateway with no services.
func New(config Config) *Gateway {
	g := &Gateway{config: config, routes: map[string]func(*call) error{}}
	g.openAPI = sync.OnceValues(func() ([]byte, error) { return schema.OpenAPI(g.services) })
	return g
}

// RegisterService adds a route for each method. Call it before serving.
func (g *Gateway) RegisterService(service *grpc.ServiceDesc, implementation any) {
	g.services = append(g.services, service.ServiceName)
	for _, method := range service.Methods {
		g.routes["/"+service.ServiceName+"/"+method.MethodName] = func(c *call) error {
			// Generated code would decode first. A stranger's body is not worth reading.
			response, err := method.Handler(implementation, c.ctx, func(any) error { return nil }, g.interceptUnary(c))
			if err != nil {
				return err
			}
			return c.SendMsg(response)
		}
	}
	for _, method := range service.Streams {
		info := &grpc.StreamServerInfo{
			FullMethod: "/" + service.ServiceName + "/" + method.StreamName, IsClientStream: method.ClientStreams, IsServerStream: method.ServerStreams,
		}
		handler := method.Handler
		for _, intercept := range slices.Backward(g.config.Stream) {
			next := handler
			handler = func(service any, stream grpc.ServerStream) error { return intercept(service, stream, info, next) }
		}
		g.routes[info.FullMethod] = func(c *call) error {
			c.manyRequests, c.manyResponses = info.IsClientStream, info.IsServerStream
			return handler(implementation, c)
		}
	}
}

func (g *Gateway) interceptUnary(c *call) grpc.UnaryServerInterceptor {
	return func(ctx context.Context, request any, info *grpc.UnaryServerInfo, method grpc.UnaryHandler) (any, error) {
		handler := func(ctx context.Context, request any) (any, error) {
			if err := c.RecvMsg(request); err != nil {
				return nil, err
			}
			return method(ctx, request)
		}
		for _, intercept := range slices.Backward(g.config.Unary) {
			next := handler
			handler = func(ctx context.Context, request any) (any, error) { return intercept(ctx, request, info, next) }
		}
		return handler(ctx, request)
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
	c := newCall(callContext(r), w, r.Body, &g.config)
	c.finish(g.route(c, r))
}

func (g *Gateway) route(c *call, r *http.Request) error {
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
