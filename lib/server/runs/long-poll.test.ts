import { expect, onTestFinished, test, vi } from "vitest";
import { Watch } from "../changes/watch";
import type { PublicContext } from "../http/route";
import { longPoll } from "./long-poll";

test.each([
  [3600, [0]],
  [30, [0, 15, 30, 45]],
])("with agents silent after %i s, a wait of 50 s on a resting run looks at %j", async (agentSilentAfterS, seconds) => {
  vi.useFakeTimers({ now: 0 });
  onTestFinished(() => void vi.useRealTimers());
  const { signal } = new AbortController();
  const context = { changes: { watch: () => new Watch(signal) }, settings: { agentSilentAfterS }, signal };
  const looks: number[] = [];
  const waiting = longPoll(context as unknown as PublicContext, "run", 50, async () => {
    looks.push(Date.now() / 1000);
    return { answer: "wait", done: false };
  });
  await vi.runAllTimersAsync();
  expect([await waiting, looks, Date.now()]).toEqual(["wait", seconds, 50_000]);
});
