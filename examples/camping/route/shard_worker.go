package route

import (
	"context"
	"log/slog"
	"net/http"
	"sync"
)

const maxAttempts = 5

type queued struct {
	request  Request
	attempts int
}

// SyncReport counts what became of the requests in one tick.
type SyncReport struct {
	Applied  int
	Rejected int
	Waiting  int
}

// ShardWorker replays the requests that one kiosk took while it was offline. Each kiosk is a shard with a worker of its
// own, so that one that is stuck holds up no other.
type ShardWorker struct {
	shard  string
	router *Router

	mu    sync.Mutex
	queue []queued
}

// NewShardWorker starts with an empty queue.
func NewShardWorker(shard string, router *Router) *ShardWorker {
	return &ShardWorker{shard: shard, router: router}
}

// Enqueue adds a request behind those that are waiting.
func (s *ShardWorker) Enqueue(req Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.queue = append(s.queue, queued{request: req})
}

// SyncTick replays the queue in order. It stops at a request that fails on the server's side, since a later one may
// depend on it, and gives up on that request after maxAttempts ticks.
func (s *ShardWorker) SyncTick(ctx context.Context) SyncReport {
	s.mu.Lock()
	defer s.mu.Unlock()
	var report SyncReport
	for len(s.queue) > 0 && ctx.Err() == nil {
		next := &s.queue[0]
		next.attempts++
		res := s.router.Dispatch(ctx, next.request)
		if res.Status >= http.StatusInternalServerError && next.attempts < maxAttempts {
			break
		}
		s.record(&report, next.request, res)
		s.queue = s.queue[1:]
	}
	report.Waiting = len(s.queue)
	return report
}

func (s *ShardWorker) record(report *SyncReport, req Request, res Response) {
	if res.Status < http.StatusBadRequest {
		report.Applied++
		return
	}
	report.Rejected++
	slog.Warn("kiosk request rejected", "shard", s.shard, "method", req.Method, "path", req.Path, "status", res.Status)
}
