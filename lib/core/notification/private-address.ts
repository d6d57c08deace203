import ipaddr from "ipaddr.js";

const GLOBAL_IPV6 = ipaddr.parseCIDR("2000::/3");

/** An address, or a range such as `10.0.0.0/8`. */
export function isNetwork(text: string): boolean {
  return ipaddr.IPv4.isValidFourPartDecimal(text.split("/")[0] ?? "") || text.includes(":")
    ? ipaddr.isValid(text) || ipaddr.isValidCIDR(text)
    : false;
}

/** Whether a message may go to this IP address: it is on the public internet, or in one of the allowed networks. */
export function mayConnect(address: string, allowedNetworks: readonly string[]): boolean {
  if (!ipaddr.isValid(address)) return false;
  // An IPv4 address that is written as IPv6 reaches the same machine.
  const ip = ipaddr.process(address);
  const within = ([base, bits]: typeof GLOBAL_IPV6): boolean => ip.kind() === base.kind() && ip.match(base, bits);
  if (ip.range() === "unicast" && (ip.kind() === "ipv4" || within(GLOBAL_IPV6))) return true;
  return allowedNetworks.some((network) => within(ipaddr.parseCIDR(withPrefixLength(network))));
}

function withPrefixLength(network: string): string {
  return network.includes("/") ? network : `${network}/${network.includes(":") ? 128 : 32}`;
}
