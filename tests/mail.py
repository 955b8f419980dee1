"""A real mail server on loopback."""

from contextlib import contextmanager

from aiosmtpd.controller import Controller


class _Inbox(list):
    async def handle_DATA(self, server, session, envelope):
        self.append(envelope)
        return "250 OK"


@contextmanager
def receiving_mail(port):
    """Yields the list that the envelopes arrive in."""
    server = Controller(inbox := _Inbox(), hostname="127.0.0.1", port=port)
    server.start()
    try:
        yield inbox
    finally:
        server.stop()
