import { expect, test } from "vitest";
import { isNetwork, mayConnect } from "./private-address";

const NOT_PUBLIC = `0.0.0.0 0.1.2.3 127.0.0.1 127.255.0.9 10.1.2.3 172.16.0.1 172.31.255.255 192.168.1.1 169.254.0.1
  100.64.0.1 192.0.0.1 198.18.0.1 224.0.0.1 240.0.0.1 255.255.255.255 :: ::1 fe80::1 fe80::1%eth0 fc00::1 fd12::1 fec0::1
  ff02::1 ::ffff:127.0.0.1 ::ffff:a00:1 ::a00:1 64:ff9b::a00:1 2002:a00:1:: 2001::1 2001:db8::1 4000::1 example.com`;

test("only a public address passes, however a private one is written", () => {
  expect(NOT_PUBLIC.split(/\s+/).filter((address) => mayConnect(address, []))).toEqual([]);
  const open = ["11.0.0.1", "172.15.255.255", "172.32.0.1", "100.128.0.1", "2a00::1", "::ffff:11.0.0.1"];
  expect(open.filter((address) => !mayConnect(address, []))).toEqual([]);
});

test("an allowed network opens its own addresses and no others", () => {
  const allowed = ["10.1.0.0/16", "127.0.0.1", "fd00::/8"];
  const tried = ["10.1.9.9", "10.2.0.1", "127.0.0.1", "127.0.0.2", "::ffff:127.0.0.1", "::1", "fd00::5", "fc00::5"];
  expect(tried.filter((address) => mayConnect(address, allowed))).toEqual([
    "10.1.9.9",
    "127.0.0.1",
    "::ffff:127.0.0.1",
    "fd00::5",
  ]);
});

test("a network is an address or a range, written in full", () => {
  const tried = ["10.0.0.0/8", "::1", "fd00::/8", "127.0.0.1", "1", "10.1/16", "10.0.0.0/33", "true", "localhost", ""];
  expect(tried.filter(isNetwork)).toEqual(tried.slice(0, 4));
});
