"""The checks on every request before any work is done for it: access, body size, and requests in progress."""

import asyncio
import hmac
import ipaddress
from dataclasses import dataclass
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pdbench.deploy.service import limits

HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Permissions-Policy": "microphone=(self)",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


class RefusalError(Exception):
    def __init__(self, status: int, detail: str, headers: dict[str, str] | None = None) -> None:
        self.response = JSONResponse({"detail": detail}, status, headers)


@dataclass
class Quota:
    """A limit on requests in progress. JSON and uploads each have one, so that neither blocks the other."""

    limit: int
    in_progress: int = 0


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


class Gate:
    """ASGI middleware. Everything but the `public` paths needs the token, if there is one."""

    def __init__(self, app: ASGIApp, token: str | None, public: set[str]) -> None:
        self.app, self.token, self.public = app, token, public
        uploads = Quota(limits.UPLOADS)
        self.bodies = {
            "/predict": (Quota(limits.JSON_REQUESTS), limits.JSON_BYTES),
            "/predict/table": (uploads, limits.TABLE_BYTES),
            "/predict/audio": (uploads, limits.AUDIO_BYTES),
        }

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        try:
            self._admit(scope["path"], Headers(scope=scope))
            if scope["method"] == "POST" and scope["path"] in self.bodies:
                await self._within_quota(scope, receive, send_with_headers)
            else:
                await self.app(scope, receive, send_with_headers)
        except RefusalError as refusal:
            await refusal.response(scope, receive, send_with_headers)

    def _admit(self, path: str, headers: Headers) -> None:
        if self.token is None:
            # A web page elsewhere can make a browser call a loopback address, even under a name of its own.
            named = [f"//{headers.get('host', 'localhost')}", *headers.getlist("origin")]
            if not all(is_loopback(_host(address)) for address in named):
                raise RefusalError(
                    403, "without a token, only localhost is served. Start with PDBENCH_TOKEN set."
                )
        elif path not in self.public:
            scheme, _, given = headers.get("authorization", "").partition(" ")
            if scheme.lower() != "bearer" or not hmac.compare_digest(
                given.strip().encode(), self.token.encode()
            ):
                detail = "the token is missing or wrong. Send the header Authorization: Bearer TOKEN."
                raise RefusalError(401, detail, {"WWW-Authenticate": "Bearer"})

    async def _within_quota(self, scope: Scope, receive: Receive, send: Send) -> None:
        quota, most_bytes = self.bodies[scope["path"]]
        headers = Headers(scope=scope)
        declared = headers.get("content-length", "")
        if declared.isdecimal():
            _check_size(int(declared[:30]), most_bytes)
        if headers.get("content-type", "").lower().startswith("multipart/"):
            raise RefusalError(415, "send the file itself as the body, not a form: curl --data-binary @FILE.")
        if quota.in_progress >= quota.limit:
            raise RefusalError(
                429, f"the service is busy with {quota.limit} requests. Try again.", {"Retry-After": "1"}
            )
        quota.in_progress += 1
        try:
            pending = [{"type": "http.request", "body": await _body(receive, most_bytes)}]

            async def replay() -> Message:
                return pending.pop() if pending else await receive()

            await self.app(scope, replay, send)
        finally:
            quota.in_progress -= 1


def _host(address: str) -> str:
    try:
        return urlsplit(address).hostname or ""
    except ValueError:
        return ""


def _check_size(size: int, most: int) -> None:
    if size > most:
        raise RefusalError(413, f"the body is over the limit of {most:,} bytes. Send less.")


async def _body(receive: Receive, most_bytes: int) -> bytes:
    body = bytearray()
    try:
        async with asyncio.timeout(limits.ARRIVAL_SECONDS):
            while (message := await receive())["type"] == "http.request":
                body += message.get("body", b"")
                _check_size(len(body), most_bytes)
                if not message.get("more_body"):
                    return bytes(body)
    except TimeoutError:
        detail = f"the body did not arrive within {limits.ARRIVAL_SECONDS} s. Try again."
        raise RefusalError(408, detail, {"Connection": "close"}) from None
    raise RefusalError(400, "the connection closed before the body had arrived.")
