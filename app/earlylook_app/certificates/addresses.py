"""This computer's addresses on the clinic's network, read from its adapters."""

from ipaddress import IPv4Address, IPv4Network

import ifaddr

from earlylook.errors import EarlylookError

LOOPBACK = IPv4Address("127.0.0.1")
PRIVATE = tuple(
    IPv4Network(block)
    for block in ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12", "100.64.0.0/10", "127.0.0.0/8")
)
# Containers, virtual machines and VPNs have private addresses too, which no tablet reaches.
_VIRTUAL = (
    *("docker", "br-", "veth", "virbr", "vmnet", "vmware", "vbox", "virtualbox", "hyper-v"),
    *("bridge", "tun", "utun", "tap", "wg", "tailscale", "zt"),
)


def _is_private(address: IPv4Address) -> bool:
    return any(address in block for block in PRIVATE)


def addresses_for(host: str) -> list[IPv4Address]:
    """Where a server that listens on `host` is reached, the likeliest for a tablet first."""
    try:
        chosen = IPv4Address(host)
    except ValueError:
        raise EarlylookError("With --https, --host must be an IPv4 address.") from None
    if _is_private(chosen):
        return [chosen]
    if not chosen.is_unspecified:
        raise EarlylookError(
            f"--https is for a private network, and {host} is not on one. "
            "For a public address, use a proxy and set EARLYLOOK_PUBLIC_URL."
        )
    found = sorted(
        (adapter.nice_name.lower().startswith(_VIRTUAL), IPv4Address(ip.ip))
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str)
    )
    return [*(ip for _, ip in found if _is_private(ip) and not ip.is_loopback), LOOPBACK]
