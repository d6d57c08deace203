import { createPrivateKey, createPublicKey, hash, sign, verify, type KeyObject } from "node:crypto";
import { Refusal } from "../refusal";
import type { TreeHead } from "./merkle";

/** A C2SP checkpoint: a signed note whose text is the log's name, its size and its root. */
export interface Checkpoint extends TreeHead {
  origin: string;
  /** As it is handed out. */
  note: string;
}

/** A C2SP verifier key, `name+id+key`. */
export interface PublicKey {
  name: string;
  text: string;
  id: Buffer;
  key: KeyObject;
}

const ED25519 = Buffer.of(1);
/** What PKCS #8 puts before an Ed25519 seed (RFC 8410). */
const SEED_PREFIX = Buffer.from("302e020100300506032b657004220420", "hex");
const CHECKPOINT = /^([!-~]+)\n(0|[1-9]\d{0,14})\n([\w+/]{43}=)\n(?:.+\n)*\n(?:— \S+ \S+\n)+$/u;

export function privateKeyOf(seed: Uint8Array): KeyObject {
  return createPrivateKey({ key: Buffer.concat([SEED_PREFIX, seed]), format: "der", type: "pkcs8" });
}

export function publicKeyOf(name: string, privateKey: KeyObject): PublicKey {
  const { x = "" } = createPublicKey(privateKey).export({ format: "jwk" });
  return named(name, Buffer.from(x, "base64url"));
}

export function signNote(text: string, name: string, privateKey: KeyObject): string {
  const signature = Buffer.concat([publicKeyOf(name, privateKey).id, sign(null, Buffer.from(text), privateKey)]);
  return `${text}\n— ${name} ${signature.toString("base64")}\n`;
}

export function signCheckpoint(origin: string, { size, root }: TreeHead, privateKey: KeyObject): Checkpoint {
  const note = signNote(`${origin}\n${size}\n${Buffer.from(root, "hex").toString("base64")}\n`, origin, privateKey);
  return { origin, size, root, note };
}

/** Signatures by other keys, such as a witness's, are passed over. */
export function isSignedBy(note: string, keys: readonly PublicKey[]): boolean {
  const end = note.lastIndexOf("\n\n") + 1;
  const text = Buffer.from(note.slice(0, end));
  return [...note.slice(end).matchAll(/^— (\S+) (\S+)$/gmu)].some(([, name, encoded = ""]) => {
    const bytes = Buffer.from(encoded, "base64");
    return keys.some(
      (each) =>
        each.name === name && each.id.equals(bytes.subarray(0, 4)) && verify(null, text, each.key, bytes.subarray(4)),
    );
  });
}

/** Takes it as an editor or a shell may have saved it: with other line ends, a byte order mark or no last newline. */
export function readCheckpoint(text: string): Checkpoint {
  const note = `${text.trim().replaceAll("\r\n", "\n")}\n`;
  const [, origin, size, root] = CHECKPOINT.exec(note) ?? [];
  if (origin === undefined || size === undefined || root === undefined) {
    const form = "a name, a size and a root on a line each, an empty line, and a signature that starts with —";
    throw new Refusal("malformed", "not_a_checkpoint", `This is not a checkpoint, which has ${form}.`);
  }
  return { origin, size: Number(size), root: Buffer.from(root, "base64").toString("hex"), note };
}

/** One on each line. */
export function readPublicKeys(text: string): PublicKey[] {
  return text
    .trim()
    .split(/\s+/)
    .map((line, index) => {
      const [, name = "", encoded = ""] = /^([^+]+)\+[\da-f]{8}\+([\w+/]{44})$/.exec(line) ?? [];
      const key = encoded && named(name, Buffer.from(encoded, "base64").subarray(1));
      if (key && key.text === line) return key;
      const message = `Key ${index + 1} is damaged, or no public key. One has the form NAME+ID+KEY.`;
      throw new Refusal("malformed", "not_a_key", message);
    });
}

function named(name: string, raw: Buffer): PublicKey {
  const typed = Buffer.concat([ED25519, raw]);
  const id = hash("sha256", Buffer.concat([Buffer.from(`${name}\n`), typed]), "buffer").subarray(0, 4);
  const key = createPublicKey({ key: { kty: "OKP", crv: "Ed25519", x: raw.toString("base64url") }, format: "jwk" });
  return { name, id, key, text: `${name}+${id.toString("hex")}+${typed.toString("base64")}` };
}
