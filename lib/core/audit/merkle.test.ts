import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { consistencySpans, hashLeaf, inclusionSpans, provesConsistency, provesInclusion, Tree } from "./merkle";

const sha = (...parts: Buffer[]) => createHash("sha256").update(Buffer.concat(parts)).digest();

/** RFC 9162, 2.1.1, word for word. */
function slowHash(leaves: Buffer[]): Buffer {
  if (leaves.length <= 1) return leaves[0] ? sha(Buffer.of(0), leaves[0]) : sha();
  const split = 2 ** Math.floor(Math.log2(leaves.length - 1));
  return sha(Buffer.of(1), slowHash(leaves.slice(0, split)), slowHash(leaves.slice(split)));
}
const hashesOf = (leaves: Buffer[], spans) =>
  spans.map(({ start, size }) => slowHash(leaves.slice(start, start + size)).toString("hex"));

// Certificate Transparency's reference leaves and hashes. RFC 9162 keeps the tree of RFC 6962.
const REFERENCE = [
  "",
  "00",
  "10",
  "2021",
  "3031",
  "40414243",
  "5051525354555657",
  "606162636465666768696a6b6c6d6e6f",
].map((hex) => Buffer.from(hex, "hex"));

test("roots and proofs are the published ones", () => {
  const tree = new Tree();
  expect([tree.root, ...REFERENCE.map((leaf) => tree.add(hashLeaf(leaf)) && tree.root)]).toEqual([
    "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855",
    "6e340b9cffb37a989ca544e6bb780a2c78901d3fb33738768511a30617afa01d",
    "fac54203e7cc696cf0dfcb42c92a1d9dbaf70ad9e621f4bd8d98662f00e3c125",
    "aeb6bcfe274b70a14fb067a5e5578264db0fa9b51af5e0ba159158f329e06e77",
    "d37ee418976dd95753c1c73862b9398fa2a2cf9b4ff0fdfe8b30cd95209614b7",
    "4e3bbb1f7b478dcfe71fb631631519a3bca12c9aefca1612bfce4c13a86264d4",
    "76e67dadbcdf1e10e1b74ddc608abd2f98dfb16fbce75277b5232a127f2087ef",
    "ddb89be403809e325750d3d263cd78929c2942b7942a34b77e122c9594a74c8c",
    "5dc9da79a70659a9ad559cb701ded9a2ab9d823aad2f4960cfe370eff4604328",
  ]);
  expect(hashesOf(REFERENCE, inclusionSpans(5, 8))).toEqual([
    "bc1a0643b12e4d2d7c77918f44e0f4f79a838b6cf9ec5b5c283e1f4d88599e6b",
    "ca854ea128ed050b41b35ffc1b87b8eb2bde461e9e3b5596ece6b9d5975a0ae0",
    "d37ee418976dd95753c1c73862b9398fa2a2cf9b4ff0fdfe8b30cd95209614b7",
  ]);
  expect(hashesOf(REFERENCE, consistencySpans(3, 8))).toEqual([
    "0298d122906dcfc10892cb53a73992fc5b9f493ea4c9badb27b791b4127a7fe7",
    "07506a85fd9dd2f120eb694f86011e5bb4662e5c415a62917033d4a9624487e7",
    "fac54203e7cc696cf0dfcb42c92a1d9dbaf70ad9e621f4bd8d98662f00e3c125",
    "6b47aaf29ee3c2af9af889bc1fb9254dabd31177f16232dd6aab035ca39bf6e4",
  ]);
});

test("in every tree of up to 20 leaves, each true proof passes, and none that is changed does", () => {
  const leaves = Array.from({ length: 20 }, (_, index) => Buffer.of(index));
  const headOf = (size: number) => ({ size, root: slowHash(leaves.slice(0, size)).toString("hex") });
  const other = hashLeaf(Buffer.from("other"));
  const damaged = (path: string[]) => [
    [...path, other],
    ...path.flatMap((_, at) => [path.with(at, other), path.toSpliced(at, 1)]),
  ];
  const tree = new Tree();
  for (let size = 1; size <= leaves.length; size++) {
    tree.add(hashLeaf(leaves[size - 1]!));
    const head = headOf(size);
    expect(tree.root).toBe(head.root);
    for (let index = 0; index < size; index++) {
      const [leaf, older] = [hashLeaf(leaves[index]!), headOf(index + 1)];
      const inclusion = hashesOf(leaves, inclusionSpans(index, size));
      const consistency = hashesOf(leaves, consistencySpans(older.size, size));
      expect([provesInclusion(index, leaf, inclusion, head), provesConsistency(older, head, consistency)]).toEqual([
        true,
        true,
      ]);
      expect([
        provesInclusion(index, other, inclusion, head),
        provesInclusion(index + 1, leaf, inclusion, head),
        provesConsistency({ ...older, root: other }, head, consistency),
        provesConsistency(older, { ...head, root: other }, consistency),
        ...damaged(inclusion).map((path) => provesInclusion(index, leaf, path, head)),
        ...damaged(consistency).map((path) => provesConsistency(older, head, path)),
      ]).not.toContain(true);
    }
  }
});
