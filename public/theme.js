// Runs before the first paint, so that a chosen theme never flashes the system's.
globalThis.document.documentElement.dataset.theme = globalThis.localStorage.getItem("signalbox.theme") ?? "system";
