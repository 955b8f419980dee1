"""HTTPS on the clinic's network, kept in step with the computer's addresses."""

from datetime import timedelta

from fastapi import Request

from earlylook_app.certificates.addresses import addresses_for
from earlylook_app.certificates.authority import Authority
from earlylook_app.kit.clock import now

RENEW_BEFORE = timedelta(days=30)


class Https:
    def __init__(self, authority: Authority, host: str, port: int, set_up_port: int) -> None:
        self.authority = authority
        self._host, self._port, self._set_up_port = host, port, set_up_port
        self._ips = addresses_for(host)
        self.expires_at = authority.issue(self._ips)

    def renew_if_due(self) -> bool:
        ips = addresses_for(self._host)
        if ips == self._ips and self.expires_at - now() > RENEW_BEFORE:
            return False
        self.expires_at, self._ips = self.authority.issue(ips), ips
        return True

    @property
    def addresses(self) -> list[str]:
        return [f"https://{ip}:{self._port}" for ip in self._ips]

    @property
    def network_address(self) -> str | None:
        return None if self._ips[0].is_loopback else self.addresses[0]

    @property
    def set_up_address(self) -> str:
        """Plain HTTP, where a device that trusts nothing yet gets the authority's certificate."""
        return f"http://{self._ips[0]}:{self._set_up_port}"


def https_of(request: Request) -> Https | None:
    return getattr(request.app.state, "https", None)
