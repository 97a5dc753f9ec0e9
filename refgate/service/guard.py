"""Who may ask: the right Host, no cross-site write, the token if there is one, and a bounded body."""

from __future__ import annotations

import ipaddress
from dataclasses import dataclass
from secrets import compare_digest
from urllib.parse import urlsplit

from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

COOKIE = "refgate_token"
CODES = {
    400: "bad_request",
    401: "unauthorized",
    403: "forbidden",
    404: "not_found",
    405: "method_not_allowed",
}
CODES |= {409: "conflict", 413: "too_large", 422: "invalid", 429: "queue_full", 500: "internal"}
HEADERS = [
    (
        b"content-security-policy",
        b"default-src 'self'; frame-ancestors 'none'; base-uri 'none'; form-action 'self'",
    ),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"same-origin"),
    (b"cross-origin-resource-policy", b"same-origin"),
]


class Fault(BaseModel):
    """What went wrong."""

    code: str = Field(description="For programs.", examples=["not_found"])
    message: str = Field(description="For people.")


class Failure(BaseModel):
    """The one format of every error."""

    error: Fault


def failure(status: int, message: str) -> JSONResponse:
    """An error as a response."""
    body = Failure(
        error=Fault(
            code=CODES.get(status, "error"), message=message.encode(errors="replace").decode()
        )
    )
    return JSONResponse(body.model_dump(), status, {"Retry-After": "5"} if status == 429 else None)


def is_loopback(host: str | None) -> bool:
    """Whether only this machine can reach the name or the address."""
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


@dataclass
class Guard:
    """Stands before every route."""

    app: ASGIApp
    token: str | None
    most_bytes: int

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return
        received = 0

        async def counted() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > self.most_bytes:
                raise HTTPException(413, self._too_large())
            return message

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", []), *HEADERS]
            await send(message)

        await (self._refusal(Request(scope)) or self.app)(scope, counted, with_headers)

    def _too_large(self) -> str:
        return f"The request is over the limit, {self.most_bytes // 2**20} MB."

    def _refusal(self, request: Request) -> Response | None:
        headers = request.headers
        host, origin = headers.get("host", ""), headers.get("origin")
        try:
            name, foreign = (
                urlsplit(f"//{host}").hostname,
                origin and urlsplit(origin).netloc != host,
            )
        except ValueError:
            return failure(403, "The Host or the Origin is malformed.")
        if not self.token and not is_loopback(name):
            return failure(403, "Without a token, only loopback names are served.")
        elsewhere = foreign or headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if request.method not in ("GET", "HEAD") and elsewhere:
            return failure(403, "Writes from another site are refused.")
        if self.token and self._is_token(request.query_params.get("token")):
            response = RedirectResponse("/", 303)
            response.set_cookie(COOKIE, self.token, httponly=True, samesite="strict")
            return response
        bearer = headers.get("authorization", "").removeprefix("Bearer ")
        if self.token and not (
            self._is_token(bearer) or self._is_token(request.cookies.get(COOKIE))
        ):
            return failure(401, "Send the token as a bearer token, or open /?token=… once.")
        length = headers.get("content-length", "0")
        return (
            failure(413, self._too_large())
            if len(length) > 15 or (length.isdecimal() and int(length) > self.most_bytes)
            else None
        )

    def _is_token(self, given: str | None) -> bool:
        return compare_digest((given or "").encode(errors="replace"), (self.token or "").encode())
