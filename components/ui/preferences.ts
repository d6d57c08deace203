/** Choices that this browser remembers. `public/theme.js` reads the theme too. */
const DEFAULTS = { theme: "system", shortcuts: "on" };

export function preference(name: keyof typeof DEFAULTS): string {
  return localStorage.getItem(`signalbox.${name}`) ?? DEFAULTS[name];
}

export function setPreference(name: keyof typeof DEFAULTS, value: string): void {
  localStorage.setItem(`signalbox.${name}`, value);
  document.documentElement.dataset.theme = preference("theme");
}
