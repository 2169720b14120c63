"""Serves POST /quote. Run it with: python3 -m pricing.service"""

import json
import os
from dataclasses import asdict
from datetime import date
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from .quote import Stay, quote_stay


def answer(body: bytes) -> tuple[int, dict]:
    """The status and the JSON with which to answer a request for a quote."""
    try:
        fields = json.loads(body)
        stay = Stay(fields["kind"], date.fromisoformat(fields["arrive"]), fields["nights"], fields["people"])
        quote = quote_stay(stay)
    except KeyError as missing:
        return 400, {"error": f"{missing} is missing"}
    except (TypeError, ValueError, OverflowError) as problem:
        return 400, {"error": str(problem)}
    return 200, {**asdict(quote), "total_cents": quote.total_cents()}


class QuoteHandler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        status, reply = answer(body) if self.path == "/quote" else (404, {"error": "only /quote is here"})
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())


def main() -> None:
    port = int(os.environ.get("PRICING_PORT", "8081"))
    ThreadingHTTPServer(("127.0.0.1", port), QuoteHandler).serve_forever()


if __name__ == "__main__":
    main()
