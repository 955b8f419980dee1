"""Bounds the memory that requests' bodies can take, and says why one is refused."""

from collections import Counter

from fastapi import HTTPException, Request
from starlette.formparsers import MultiPartParser
from starlette.middleware.body_limit import MAX_BODY_SIZE_SCOPE_KEY
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from earlylook_app.kit.errors import Refusal, TooLarge, Unavailable
from earlylook_app.web.errors import refusal_response

MAX_JSON_VALUES = 400_000
"""Parsed, a value takes up to 100 times the room of its text."""
MAX_HELD_BYTES = 128 * 2**20
"""For all bodies that one process is receiving or working on."""
_SMALL_BYTES, _LARGE_BYTES = 2**16, 2 * 2**20
# Each of a form's thousand files stays in memory up to this size.
MultiPartParser.spool_max_size = _SMALL_BYTES


def _in_words(size: int) -> str:
    return f"{size // 10**9} GB" if size >= 10**9 else f"{size // 2**20} MB"


class BoundedBodies:
    """Goes outside Starlette's limiter, whose own answer does not name the limit."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        # By whether the caller's access was checked first, so strangers cannot crowd out uploads.
        self._held = Counter[bool]()

    def _has_room(self, checked: bool, received: int) -> bool:
        """Large bodies give way first, which keeps room for the player's chunks."""
        room = MAX_HELD_BYTES // 2 if received > _LARGE_BYTES else MAX_HELD_BYTES
        return received <= _SMALL_BYTES or self._held[checked] <= room

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return
        request = Request(scope)
        kind = request.headers.get("Content-Type", "").lower()
        received = values = 0
        own = Counter[bool]()
        refusal: Refusal | None = None

        async def receive_within_bounds() -> Message:
            nonlocal received, values, refusal
            message = await receive()
            part = message.get("body", b"")
            received += len(part)
            checked = hasattr(request.state, "caller")
            # A form's files are spooled to disk.
            if not (kind.startswith("multipart/") and checked):
                own[checked] += len(part)
                self._held[checked] += len(part)
                if not self._has_room(checked, received):
                    refusal = Unavailable()
            if "json" in kind and not checked:
                values += sum(map(part.count, b",[{"))
                if values > MAX_JSON_VALUES:
                    refusal = TooLarge(f"The request holds over {MAX_JSON_VALUES:,} values.")
            if refusal:
                # At once, or in a rush every large body would give way to the others.
                self._held.subtract(own)
                own.clear()
                raise HTTPException(refusal.status)
            return message

        async def send_unless_refused(message: Message) -> None:
            nonlocal refusal
            if message["type"] == "http.response.start" and message["status"] == TooLarge.status:
                limit = scope[MAX_BODY_SIZE_SCOPE_KEY]
                if max(received, int(request.headers.get("Content-Length", 0))) > limit:
                    refusal = TooLarge(f"This is larger than the limit of {_in_words(limit)}.")
            if refusal is None:
                await send(message)

        try:
            await self.app(scope, receive_within_bounds, send_unless_refused)
        finally:
            self._held.subtract(own)
        if refusal:
            await refusal_response(request, refusal)(scope, receive, send)
