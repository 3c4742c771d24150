"""What is noted about one request on its way, for its line in the log."""

from collections import defaultdict
from contextvars import ContextVar
from dataclasses import dataclass, field

# What tracing systems pass from service to service: W3C, Zipkin, Jaeger, AWS, Google and Datadog.
TRACE_HEADERS = frozenset(
    "x-request-id traceparent tracestate baggage b3 x-b3-traceid x-b3-spanid x-b3-parentspanid x-b3-sampled "
    "x-b3-flags uber-trace-id x-amzn-trace-id x-cloud-trace-context x-datadog-trace-id x-datadog-parent-id "
    "x-datadog-sampling-priority x-datadog-tags".split()
)


@dataclass
class Trace:
    facts: dict[str, object] = field(default_factory=dict)
    seconds: dict[str, float] = field(default_factory=lambda: defaultdict(float))  # By stage.
    question: str | None = None


CURRENT: ContextVar[Trace] = ContextVar("trace")


def current_trace() -> Trace:
    """Outside a request, one that nobody reads."""
    return CURRENT.get(None) or Trace()
