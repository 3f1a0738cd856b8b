package server

import (
	"context"
	"log/slog"
	"net/http"
	"time"

	grpcprom "github.com/grpc-ecosystem/go-grpc-middleware/providers/prometheus"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc/status"

	pb "github.com/evidex-protocol/evidex/gen/evidex/v1"
)

// monitor tells the operator what the server does, and nothing of what callers send.
type monitor struct {
	logger      *slog.Logger
	registry    *prometheus.Registry
	calls       *grpcprom.ServerMetrics
	submissions *prometheus.CounterVec
}

func newMonitor(logger *slog.Logger) *monitor {
	m := &monitor{
		logger:   logger,
		registry: prometheus.NewRegistry(),
		calls:    grpcprom.NewServerMetrics(grpcprom.WithServerHandlingTimeHistogram()),
		submissions: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "evidex_submissions_total", Help: "Submissions recorded, by verdict. Duplicates are left out.",
		}, []string{"verdict"}),
	}
	m.registry.MustRegister(m.calls, m.submissions, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	return m
}

// start returns the function that logs a call's end. It logs a refusal's reason and never its
// message, which may quote the request.
func (m *monitor) start(ctx context.Context, method string) func(name string, sent, hidden error) {
	began := time.Now()
	return func(name string, sent, hidden error) {
		level := slog.LevelDebug
		if hidden != nil {
			level = slog.LevelError
		} else if sent != nil {
			level = slog.LevelInfo
		}
		if !m.logger.Enabled(ctx, level) {
			return
		}
		fields := []any{"method", method, "principal", name, "code", status.Code(sent).String(), "seconds", time.Since(began).Seconds()}
		for _, detail := range status.Convert(sent).Details() {
			if info, ok := detail.(*errdetails.ErrorInfo); ok {
				fields = append(fields, "reason", info.GetReason())
			}
		}
		if hidden != nil {
			fields = append(fields, "error", hidden.Error())
		}
		m.logger.Log(ctx, level, "call", fields...)
	}
}

func (m *monitor) count(results []*pb.SubmissionResult) {
	counts := map[pb.Verdict]float64{}
	for _, result := range results {
		if !result.GetDuplicate() {
			counts[result.GetVerdict()]++
		}
	}
	for verdict, n := range counts {
		m.submissions.WithLabelValues(verdict.String()).Add(n)
	}
}

// AdminHandler serves /metrics for Prometheus, /healthz while the process lives, and /readyz while
// the database takes writes and the server is not shutting down. It asks for no credential.
func (s *Server) AdminHandler() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(s.monitor.registry, promhttp.HandlerOpts{}))
	mux.HandleFunc("GET /healthz", func(http.ResponseWriter, *http.Request) {})
	mux.HandleFunc("GET /readyz", func(w http.ResponseWriter, _ *http.Request) {
		if err := s.health.refresh(); err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
		}
	})
	return mux
}
