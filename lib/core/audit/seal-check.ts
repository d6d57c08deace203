import { count } from "../text";
import { leafOf, type Sealed } from "./chain";
import { isSignedBy, type Checkpoint, type PublicKey } from "./checkpoint";
import { provesConsistency, provesInclusion, Tree } from "./merkle";
import { AuditFault } from "./verifier";

/** What the person who verifies brings from elsewhere. */
export interface Trust {
  /** Checkpoints that were kept earlier. */
  held?: readonly Checkpoint[];
  keys?: readonly PublicKey[];
  /** The export need not hold all that they cover. */
  partial: boolean;
  /** The lines come from the database, so the checkpoint is the log's own, and one stream may be checked alone. */
  fromStore?: boolean;
}

/** Checks events against the checkpoint that comes with them, and that one against those that were kept elsewhere. */
export class SealCheck {
  private readonly held: readonly Checkpoint[];
  private readonly tree = new Tree();
  /** The held checkpoints from which the export's own was shown to have grown. */
  private readonly linked = new Set<Checkpoint>();
  /** How many proven events lie below each size that matters. */
  private readonly proven = new Map<number, number>();
  private unproven: Sealed | undefined;

  /** In a `whole` export, the first events are the tree's leaves. In any other, each is followed by its proof. */
  constructor(
    private readonly own: Checkpoint | null,
    private readonly whole: boolean,
    private readonly trust: Trust,
  ) {
    this.held = trust.held ?? [];
    for (const each of [own, ...this.held]) if (each) this.proven.set(each.size, 0);
    if (whole) this.compareWithHeld();
  }

  addEvent(event: Sealed): void {
    if (!this.whole) this.unproven = event;
    else if (this.tree.size < (this.own?.size ?? Infinity)) {
      this.countProven(this.tree.size);
      this.tree.add(leafOf(event));
      this.compareWithHeld();
    }
  }

  addProof(index: number, path: readonly string[]): void {
    const { unproven: event, own } = this;
    if (!event || !own) throw fault("A proof does not follow an event, or the export has no checkpoint.");
    if (!provesInclusion(index, leafOf(event), path, own)) {
      throw new AuditFault(event.stream, event.seq, "The event is not the one that was sealed in its place.");
    }
    this.unproven = undefined;
    this.countProven(index);
  }

  addConsistency(size: number, path: readonly string[]): void {
    for (const held of this.held.filter((each) => each.size === size)) {
      if (!this.own || !provesConsistency(held, this.own, path)) throw rewritten(held);
      this.linked.add(held);
    }
  }

  /** Call it after the last line. Returns how many events a checkpoint that can be trusted covers. */
  finish(): number {
    const { own, held, tree } = this;
    const { keys } = this.trust;
    if (keys && !own) throw fault("The export has no checkpoint, so no key can vouch for it.");
    for (const each of held) this.checkHeld(each);
    if (own && this.whole && tree.size < own.size) {
      if (this.trust.partial && !keys && held.length === 0) return 0;
      throw fault(`The log's checkpoint covers ${count(own.size, "event")}, but only ${tree.size} are there.`);
    }
    if (own && this.whole && tree.root !== own.root) throw rewritten(own);
    if (keys && own && !isSignedBy(own.note, keys))
      throw fault("The export's checkpoint is signed by none of the keys.");
    // With no key, anyone could have made the export's own checkpoint, so one that was kept elsewhere counts for more.
    const size =
      !keys && !this.trust.fromStore && held.length > 0 ? Math.max(...held.map((each) => each.size)) : (own?.size ?? 0);
    return this.proven.get(size) ?? 0;
  }

  private checkHeld(held: Checkpoint): void {
    const { own } = this;
    const { keys, partial, fromStore } = this.trust;
    if (keys && !isSignedBy(held.note, keys)) throw fault("The earlier checkpoint is signed by none of the keys.");
    if (own && own.origin !== held.origin)
      throw fault(`This is the log ${own.origin}, but the checkpoint is of ${held.origin}.`);
    const size = own?.size ?? this.tree.size;
    if (held.size > size) {
      const cause = `It was cut back or restored from a backup${fromStore ? "" : ", or else the export is the older"}.`;
      throw fault(`The checkpoint covers ${count(held.size, "event")}, but the log ends after ${size}. ${cause}`);
    }
    if (own?.size === held.size) this.addConsistency(held.size, []);
    const found = this.proven.get(held.size) ?? 0;
    if (found < held.size && (this.whole || !(partial || fromStore))) {
      const hint = this.whole ? "" : " If the export was filtered, use --partial.";
      throw fault(`The checkpoint covers ${count(held.size, "event")}, of which ${found} are there.${hint}`);
    }
    if (!this.linked.has(held) && held.size > 0) {
      throw fault(`The export has no proof that leads from that checkpoint. Export again with since=${held.size}.`);
    }
  }

  private compareWithHeld(): void {
    for (const held of this.held) {
      if (held.size !== this.tree.size || (this.own && this.own.origin !== held.origin)) continue;
      if (held.root !== this.tree.root) throw rewritten(held);
      this.linked.add(held);
    }
  }

  private countProven(index: number): void {
    for (const [size, found] of this.proven) if (index < size) this.proven.set(size, found + 1);
  }
}

function rewritten({ size }: Checkpoint): AuditFault {
  return fault(
    `History was rewritten: the log's first ${count(size, "event")} do not give the root that was signed for them.`,
  );
}

function fault(message: string): AuditFault {
  return new AuditFault(null, null, message);
}
