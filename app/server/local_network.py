"""This computer's address on a lab's or a hotspot's network, found without sending anything."""

import socket
from ipaddress import ip_address, ip_network

import psutil

from wordlikeness.models.errors import UserError

# The likeliest first: routers and hotspots favour the first, VPNs and containers the others.
PRIVATE_NETWORKS = tuple(map(ip_network, ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")))


def find_local_addresses() -> list[str]:
    """The private addresses of the interfaces that are up, the likeliest first."""
    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    own = [
        each.address
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if name in up and each.family == socket.AF_INET
    ]
    found = [each for network in PRIVATE_NETWORKS for each in own if ip_address(each) in network]
    if not found:
        raise UserError(
            "This computer is on no local network. Join the router or hotspot that the phones "
            "will use, or give this computer's address on it with --host."
        )
    return found
