import type { Change } from "@/lib/contract/access";

const NAME = "signalbox.changes";
const RECONNECT_MS = 1000;

export type StreamMessage = { change: Change } | { connected: boolean };
type Listener = (message: StreamMessage) => void;

/**
 * Tells `listener` of changes until `signal` aborts. HTTP/1.1 gives a browser six connections for all its tabs, so
 * the tab that holds a lock keeps the one stream and relays it. Plain HTTP off loopback has no locks: there, a tab
 * keeps a stream only while it is visible.
 */
export function watchChanges(listener: Listener, signal: AbortSignal): void {
  if ("locks" in navigator) shareStream(listener, signal);
  else streamWhileVisible(listener, signal);
}

function shareStream(listener: Listener, signal: AbortSignal): void {
  const channel = new BroadcastChannel(NAME);
  channel.onmessage = (event: MessageEvent<StreamMessage>) => listener(event.data);
  signal.addEventListener("abort", () => channel.close());

  function relay(message: StreamMessage): void {
    listener(message);
    channel.postMessage(message);
  }
  function lead(): Promise<unknown> | undefined {
    if (signal.aborted) return undefined;
    stream(relay, signal);
    return new Promise((release) => signal.addEventListener("abort", release));
  }
  navigator.locks.request(NAME, { signal }, lead).catch((error: unknown) => {
    if (!signal.aborted) throw error;
  });
}

function streamWhileVisible(listener: Listener, signal: AbortSignal): void {
  let visit = new AbortController();
  function follow(): void {
    visit.abort();
    visit = new AbortController();
    if (!document.hidden) stream(listener, AbortSignal.any([signal, visit.signal]));
  }
  document.addEventListener("visibilitychange", follow, { signal });
  follow();
}

function stream(listener: Listener, signal: AbortSignal): void {
  if (signal.aborted) return;
  const source = new EventSource("/api/v1/events");
  const close = (): void => source.close();
  signal.addEventListener("abort", close);
  source.onopen = () => listener({ connected: true });
  source.onmessage = (event: MessageEvent<string>) => listener({ change: JSON.parse(event.data) as Change });
  // A browser gives up for good on an error status, such as a proxy's 502, so reconnecting is not left to it.
  source.onerror = () => {
    close();
    signal.removeEventListener("abort", close);
    listener({ connected: false });
    setTimeout(() => stream(listener, signal), RECONNECT_MS);
  };
}
