import { Readable } from "node:stream";
import { expect, onTestFinished, test, vi } from "vitest";
import { Progress } from "./check-progress";

async function shownOver(seconds: number, isTTY: boolean) {
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => void vi.useRealTimers());
  let shown = "";
  const progress = new Progress({ isTTY, write: (text) => (shown += text) });
  await Readable.from(progress.follow(Readable.from([new Uint8Array(2e6)]), 8e6)).toArray();
  vi.advanceTimersByTime(seconds * 1000);
  progress.countRun();
  progress.clear();
  return shown;
}

test("a long check shows its progress on a terminal, and erases it", async () => {
  expect(await shownOver(2, true)).toBe("\r\x1b[KRead 2 MB (25%), checked 1 run\r\x1b[K");
});

test("a short check, or one that writes to a log, shows none", async () => {
  expect([await shownOver(0.5, true), await shownOver(2, false)]).toEqual(["", ""]);
});
