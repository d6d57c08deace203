import ipaddr from "ipaddr.js";

type Address = ipaddr.IPv4 | ipaddr.IPv6;

const addresses = new WeakMap<Request, Address>();

/**
 * Each proxy adds its own peer to the end of X-Forwarded-For, so the header is read from the end, and only while the
 * hop that wrote it is trusted. What stands before that, the client may have written.
 */
export function noteClientAddress(request: Request, peer: string | undefined, trustedProxies: readonly string[]): void {
  let address = parseAddress(peer ?? "");
  const forwarded = trustedProxies.length > 0 ? (request.headers.get("x-forwarded-for")?.split(",") ?? []) : [];
  for (const hop of forwarded.reverse()) {
    const next = parseAddress(hop);
    if (!address || !next || !isAmong(address, trustedProxies)) break;
    address = next;
  }
  if (address) addresses.set(request, address);
}

export function clientAddress(request: Request): string {
  return addresses.get(request)?.toString() ?? "unknown";
}

/** What one client can be taken to hold: an IPv4 address, or an IPv6 /64. */
export function clientNetwork(request: Request): string {
  const address = addresses.get(request);
  return address instanceof ipaddr.IPv6 ? address.parts.slice(0, 4).join(":") : clientAddress(request);
}

/** Some proxies add the client's port. */
function parseAddress(text: string): Address | null {
  const bare = text.trim().replace(/^\[(.+)\](?::\d+)?$|^([\d.]+):\d+$/, "$1$2");
  return ipaddr.isValid(bare) ? ipaddr.process(bare) : null;
}

function isAmong(address: Address, networks: readonly string[]): boolean {
  return networks.some((network) => {
    if (!network.includes("/")) return ipaddr.process(network).toString() === address.toString();
    const [base, bits] = ipaddr.parseCIDR(network);
    return base.kind() === address.kind() && address.match(base, bits);
  });
}
