from ipaddress import ip_address, ip_interface

KINDS = ["private", "global", "reserved", "multicast", "loopback", "link_local", "unspecified"]
for given in "10.0.0.1", "100.64.0.1", 1, b"\x08" * 4, "::", "1:0:0:2:0:0:0:3", "::ffff:127.0.0.1":
    address = ip_address(given)
    print(repr(address), address.exploded, address.reverse_pointer, int(address), address + 1)
    print([kind for kind in KINDS if getattr(address, "is_" + kind)], f"{address:#_x}")
print(ip_address("fe80::1%eth0").scope_id, ip_address("2002:102:304::").sixtofour)
print(ip_address("2001:0:102:304::1").teredo, ip_address(1) < ip_address(2))
interface = ip_interface("192.168.1.5/255.255.255.0")
print(repr(interface), interface.ip, interface.network, interface.with_hostmask)
