from ipaddress import collapse_addresses, ip_address, ip_network, summarize_address_range

network = ip_network("10.0.0.5/29", strict=False)
print(network, network.netmask, network.broadcast_address, network.num_addresses, network[-2])
print(list(network.hosts()), list(ip_network("::/126").hosts()), ip_address("10.0.0.8") in network)
print(list(network.subnets(new_prefix=31)), network.supernet(5), network.is_private)
inner = ip_network(("10.0.0.2", 31))
print(inner.subnet_of(network), inner.overlaps(network), list(network.address_exclude(inner)))
print(list(collapse_addresses([inner, ip_address("10.0.0.0"), ip_address("10.0.0.1")])))
print(list(summarize_address_range(ip_address("10.0.0.1"), ip_address("10.0.0.9"))))
