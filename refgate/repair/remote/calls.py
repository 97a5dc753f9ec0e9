"""One remote request: from the cache, or within the budget, with retries and a hard deadline."""

from __future__ import annotations

import threading
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from hashlib import sha256
from io import BytesIO

import stamina
from PIL import Image

from refgate.ir.region import Region
from refgate.ir.run import Usage
from refgate.repair.proposal import Bench, BudgetError, SetupError, ToolError, TransientError

TRIES = 3
DPI = 200
LONGEST = 1600  # pixels

stamina.instrumentation.set_on_retry_hooks([])  # the trace records retries; logs stay empty

Send = Callable[[float], tuple[str, float]]  # from a time-out to the reply and its cost


def crop_of(region: Region, bench: Bench) -> bytes:
    """The region, and nothing around it, as a PNG."""
    pixels = bench.source.render(region, DPI)
    if not pixels.size:
        raise ToolError("The region has no pixels.")
    image, png = Image.fromarray(pixels), BytesIO()
    image.thumbnail((LONGEST, LONGEST))
    image.save(png, "PNG")
    return png.getvalue()


def request(bench: Bench, content: list[bytes], most_cost: float, send: Send) -> str:
    """The reply to a request with this content."""
    key = sha256(b"\0".join(content)).hexdigest()
    if key in bench.replies:
        return bench.replies[key]
    budget = bench.budget

    def backoff(error: BaseException) -> bool | float:
        if not isinstance(error, TransientError):
            return False
        if error.retry_after and error.retry_after > budget.seconds_left():
            raise BudgetError("The endpoint asks for a longer wait than the time that is left.")
        return error.retry_after or True

    for attempt in stamina.retry_context(backoff, TRIES, None, wait_initial=0.5, wait_jitter=0.2):
        with attempt:
            budget.allow_call(most_cost)
            budget.spent += Usage(retries=int(attempt.num > 1), regions_sent=int(attempt.num == 1))
            reply, cost = within(min(bench.settings.call_seconds, budget.seconds_left()), send)
            budget.spent += Usage(cost=cost)
            bench.replies[key] = reply
    return bench.replies[key]


def within(seconds: float, send: Send) -> tuple[str, float]:
    """A client's time-out restarts with every byte, so a reply that trickles is cut off here."""
    future: Future[tuple[str, float]] = Future()

    def run() -> None:
        try:
            future.set_result(send(seconds))
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    try:
        return future.result(seconds)
    except TimeoutError:
        raise TransientError(f"There was no reply in {seconds:g} s.") from None


def refusal(status: int, headers: Mapping[str, str]) -> ToolError:
    """An HTTP error by its class. Its body is left out, since that may repeat the key."""
    message = f"The endpoint answered {status}."
    if status in (408, 429) or status >= 500:
        wait = headers.get("retry-after", "")
        return TransientError(
            message, float(wait) if wait.replace(".", "", 1).isdecimal() else None
        )
    return (
        SetupError(f"{message} Check its address and key.")
        if status in (401, 403, 404)
        else ToolError(message)
    )
