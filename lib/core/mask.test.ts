import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { parseJson, stringifyJson } from "./json";
import { maskJson, maskText } from "./mask";

const body = "a1B2c3D4".repeat(4);

describe("maskText", () => {
  it.each([
    ...["sk-proj-", "sk_live_", "ghp_", "github_pat_", "xoxb-", "AIza", "hf_", "whsec_", "sbk_"].map((prefix) => [
      `bad key ${prefix}${body}.`,
      "bad key [masked].",
    ]),
    [`id AKIA${"A1".repeat(8)}`, "id [masked]"],
    [`eyJ${body}.eyJ${body}.${body} expired`, "[masked] expired"],
    [`a -----BEGIN RSA PRIVATE KEY-----\n${body}\n-----END RSA PRIVATE KEY----- b`, "a [masked] b"],
    [`-----BEGIN PRIVATE KEY-----\n${body}`, "[masked]"],
    ["postgres://app:p@ss@db:5432/shop", "postgres://app:[masked]@db:5432/shop"],
    ["GET /x?access_token=abc&page=2", "GET /x?access_token=[masked]&page=2"],
    ["https://example.com/x?api_key=abc", "https://example.com/x?api_key=[masked]"],
    ["Authorization: Basic dXNlcjpwdw== sent", "Authorization: [masked] sent"],
    ["Authorization: Bearer abc123 sent", "Authorization: [masked] sent"],
    ["sent Bearer abc123", "sent Bearer [masked]"],
    ["Cookie: a=1; session=2\nHost: x", "Cookie: [masked]\nHost: x"],
    ['{"password": "two \\" words", "n": 1}', '{"password": "[masked]", "n": 1}'],
    ['{\\"api_key\\":\\"abc\\",\\"n\\":1}', '{\\"api_key\\":\\"[masked]\\",\\"n\\":1}'],
    ["{'dbPassword': 'abc'}", "{'dbPassword': '[masked]'}"],
    ["error: password=abc", "error: password=[masked]"],
    ["the password: abc", "the password: [masked]"],
    ["mysql --password hunter2 shop", "mysql --password [masked] shop"],
    ["AWS_SECRET_ACCESS_KEY=ab/c+d run", "AWS_SECRET_ACCESS_KEY=[masked] run"],
    ["set the api key to swordfish in login", "set the api key to [masked] in login"],
    ["my password is hunter2", "my password is [masked]"],
  ])("masks %s", (text, masked) => {
    expect(maskText(text)).toBe(masked);
    expect(maskText(masked)).toBe(masked);
  });

  it.each([
    "The token is expired.",
    "max_tokens: 100, next_page_token=abc",
    "the risk-assessment-for-this-order and task-0123456789abcdef",
    "the bearer of this note",
    "http://localhost:3000/a@b",
    '{"token": null}',
    "a\u0000b \ud83d",
  ])("leaves %j alone", (text) => expect(maskText(text)).toBe(text));

  // At this size, quadratic work would not end within the suite's timeout.
  it.each([
    "a",
    "eyJ",
    "eyJa.",
    "://a:",
    "token=",
    'token="',
    'token=\\"',
    "bearer ",
    "-----BEGIN ",
    "sk-",
    " ",
    "pin is a ",
  ])("gets through two megabytes of %j, and finds the secret after them", (unit) =>
    expect(maskText(`${unit.repeat(2_000_000 / unit.length)}\n password=hunter2`)).not.toContain("hunter2"),
  );
});

describe("maskJson", () => {
  it("masks by name at any depth, and in header lists", () => {
    const value = {
      user: "ada",
      "X-Api-Key": "k",
      nested: [{ pin: 1234, credentials: { type: "basic", login: "l" } }],
      headers: [["Authorization", "a"], { name: "Cookie", value: "c" }, { name: "Accept", value: "text" }],
    };
    expect(maskJson(value)).toEqual({
      user: "ada",
      "X-Api-Key": "[masked]",
      nested: [{ pin: "[masked]", credentials: { type: "basic", login: "[masked]" } }],
      headers: [
        ["Authorization", "[masked]"],
        { name: "Cookie", value: "[masked]" },
        { name: "Accept", value: "text" },
      ],
    });
  });

  it("keeps references, big integers and a key named __proto__", () => {
    const text = '{"token":{"$from":"login","path":"/token"},"id":12345678901234567890}';
    expect(stringifyJson(maskJson(parseJson(text)))).toBe(text);
    expect(stringifyJson(maskJson(parseJson('{"__proto__":{"secret":"s"}}')))).toBe(
      '{"__proto__":{"secret":"[masked]"}}',
    );
  });

  it("keeps the names in a schema's `required`", () => {
    expect(maskJson({ required: ["password", "user"] })).toEqual({ required: ["password", "user"] });
  });

  it("hides a secret wherever it stands in a value", () => {
    fc.assert(
      fc.property(fc.jsonValue({ maxDepth: 3 }), fc.string(), (around, text) => {
        const value = [around, { around, password: [{ deep: "hunter2" }] }, `${text} ghp_${body} ${text}`];
        expect(stringifyJson(maskJson(value as never))).not.toMatch(new RegExp(`hunter2|${body}`));
      }),
      { seed: 1 },
    );
  });
});
