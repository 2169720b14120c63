// Labels come from the table of routes and from the error codes, never from a request, so their number is bounded.
import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from "prom-client";

export class Metrics {
  readonly registry = new Registry();
  private readonly requests = new Counter({
    name: "topocosm_requests_total",
    help: "Requests, by route and by outcome: ok, or the error's code",
    labelNames: ["route", "outcome"],
    registers: [this.registry],
  });
  private readonly seconds = new Histogram({
    name: "topocosm_request_seconds",
    help: "The time until an answer began",
    labelNames: ["route"],
    buckets: [0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5, 30],
    registers: [this.registry],
  });

  constructor() {
    collectDefaultMetrics({ register: this.registry });
  }

  count(route: string, outcome: string, ms: number): void {
    this.requests.inc({ route, outcome });
    this.seconds.observe({ route }, ms / 1000);
  }

  gauge(name: string, help: string, read: () => number): void {
    const gauge = new Gauge({ name, help, registers: [this.registry], collect: (): void => gauge.set(read()) });
  }
}
