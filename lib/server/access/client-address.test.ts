import { expect, test } from "vitest";
import { clientAddress, noteClientAddress } from "./client-address";

test.each([
  ["10.0.0.1", "192.0.2.1", [], "10.0.0.1"],
  ["192.0.2.9", "192.0.2.1", ["10.0.0.0/8"], "192.0.2.9"],
  ["::ffff:10.0.0.1", "192.0.2.1", ["10.0.0.1"], "192.0.2.1"],
  ["10.0.0.1", "10.9.9.9, 192.0.2.1, 10.0.0.2", ["10.0.0.0/8"], "192.0.2.1"],
  ["10.0.0.1", "192.0.2.1:5123", ["10.0.0.0/8"], "192.0.2.1"],
  ["fd00::1", "[2001:db8::1]:5123", ["10.0.0.0/8", "fd00::/8"], "2001:db8::1"],
  ["10.0.0.1", "192.0.2.1, nonsense", ["10.0.0.0/8"], "10.0.0.1"],
])("from %s, forwarded for %j, trusting %j, the client is %s", (peer, forwarded, trusted, client) => {
  const request = new Request("http://localhost", { headers: { "x-forwarded-for": forwarded } });
  noteClientAddress(request, peer, trusted);
  expect(clientAddress(request)).toBe(client);
});
