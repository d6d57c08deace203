import { expect, test } from "vitest";
import { splitHidden } from "./hidden-characters";

test.each([
  ["\u202e", "U+202E"],
  ["\u200b", "U+200B"],
  ["\u200d", "U+200D"],
  ["\u0000", "U+0000"],
  ["\r", "U+000D"],
  ["\u00a0", "U+00A0"],
  ["\u3164", "U+3164"],
  ["\ud83d", "U+D83D"],
  ["\u{e0041}", "U+E0041"],
])("%j is shown as %s", (character, code) => {
  expect(splitHidden(`a${character}b`)).toEqual([{ text: "a" }, { code, times: 1 }, { text: "b" }]);
});

test("a run of one character is one mark", () => {
  expect(splitHidden("\u{e0041}".repeat(500))).toEqual([{ code: "U+E0041", times: 500 }]);
});

test.each(["two\nlines\tand a tab", "שלום 你好", "❤️ 👩🏽‍💻"])("%j is left as it is", (text) => {
  expect(splitHidden(text)).toEqual([{ text }]);
});

test("selectors stacked on an emoji are shown", () => {
  expect(splitHidden("❤\ufe0f\ufe0f")).toEqual([{ text: "❤\ufe0f" }, { code: "U+FE0F", times: 1 }]);
});
