import { lookup } from "node:dns";
import { isIP, type LookupFunction } from "node:net";
import { mayConnect } from "../../../core/notification/private-address";

export class PrivateAddress extends Error {
  constructor(address: string) {
    super(`${address} is not a public address. To allow it, list it in SIGNALBOX_PRIVATE_DESTINATIONS.`);
  }
}

/** The refusal of a host that is written as an address. A name can be judged only when it is looked up. */
export function refusalOf(host: string, allowedNetworks: readonly string[]): PrivateAddress | null {
  const address = host.replace(/^\[(.*)\]$/, "$1");
  return isIP(address) && !mayConnect(address, allowedNetworks) ? new PrivateAddress(address) : null;
}

/**
 * The `lookup` for one connection to `host`. The socket gets only addresses that passed, from the one look-up that is
 * made, so a name cannot answer one thing to the check and another to the connection.
 */
export function guardedLookup(host: string, allowedNetworks: readonly string[]): LookupFunction {
  const refusal = refusalOf(host, allowedNetworks);
  if (refusal) throw refusal;
  return (name, options, done) =>
    lookup(name, { ...options, all: true }, (error, found) => {
      if (error) return done(error, []);
      const allowed = found.filter(({ address }) => mayConnect(address, allowedNetworks));
      if (!allowed[0]) done(new PrivateAddress(found[0]?.address ?? name), []);
      else if (options.all) done(null, allowed);
      else done(null, allowed[0].address, allowed[0].family);
    });
}
