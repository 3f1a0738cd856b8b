package server

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/health"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"

	"github.com/evidex-protocol/evidex/internal/storage/store"
)

const (
	// pingTimeout is how long the database has to answer a probe.
	pingTimeout = 2 * time.Second
	// pingLife is how long its answer stands. Probes need no token, so they must not be able to load it.
	pingLife = 100 * time.Millisecond
	// healthPoll is how soon a watch on health sees a change in the database.
	healthPoll = time.Second
)

// healthService gives gRPC health and /readyz one answer. It asks the database only while someone asks it.
type healthService struct {
	*health.Server
	store store.Store
	// services is set before any call is served.
	services []string
	draining atomic.Bool

	mu       sync.Mutex
	pinged   time.Time
	notReady error
}

func newHealthService(db store.Store) *healthService {
	return &healthService{Server: health.NewServer(), store: db}
}

func (h *healthService) drain() {
	h.draining.Store(true)
	h.Shutdown()
}

// refresh brings the status of every service up to date, and returns why they are not serving, or nil.
func (h *healthService) refresh() error {
	if h.draining.Load() {
		return errors.New("shutting down")
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if time.Since(h.pinged) < pingLife {
		return h.notReady
	}
	ctx, cancel := context.WithTimeout(context.Background(), pingTimeout)
	defer cancel()
	status := healthpb.HealthCheckResponse_SERVING
	if h.notReady = nil; h.store.Ping(ctx) != nil {
		status, h.notReady = healthpb.HealthCheckResponse_NOT_SERVING, errors.New("the database does not answer, or takes no writes")
	}
	h.pinged = time.Now()
	h.SetServingStatus("", status)
	for _, service := range h.services {
		h.SetServingStatus(service, status)
	}
	return h.notReady
}

func (h *healthService) Check(ctx context.Context, request *healthpb.HealthCheckRequest) (*healthpb.HealthCheckResponse, error) {
	_ = h.refresh()
	return h.Server.Check(ctx, request)
}

func (h *healthService) List(ctx context.Context, request *healthpb.HealthListRequest) (*healthpb.HealthListResponse, error) {
	_ = h.refresh()
	return h.Server.List(ctx, request)
}

func (h *healthService) Watch(request *healthpb.HealthCheckRequest, stream grpc.ServerStreamingServer[healthpb.HealthCheckResponse]) error {
	_ = h.refresh()
	go func() {
		for {
			select {
			case <-stream.Context().Done():
				return
			case <-time.After(healthPoll):
				_ = h.refresh()
			}
		}
	}()
	return h.Server.Watch(request, stream)
}
