import { expect, test } from "vitest";
import { Quoter } from "./quote";

test("a secret is masked before the text is cut, and wherever an error repeats an argument's", () => {
  const quote = new Quoter({ auth: { api_key: "test-secret-123" }, city: "Lisbon" });
  expect(quote.text("Lisbon refused test-secret-123")).toBe("Lisbon refused [masked]");
  expect(quote.shortened).toBe(false);
  expect(quote.text(`${"x".repeat(485)} sk-abcdefghijklmnopqrstuvwxyz and on and on`)).not.toContain("sk-a");
  expect(quote.shortened).toBe(true);
});

test("characters that hide or reorder text are shown by their code, and a line is one line", () => {
  const quote = new Quoter();
  expect(quote.text("a\u202eb\0c\ud83d 👩‍💻\r\nשלום")).toBe("a[U+202E]b[U+0000]c[U+D83D] 👩‍💻\nשלום");
  expect(quote.line("one\r\nBcc: two")).toBe("one Bcc: two");
});
