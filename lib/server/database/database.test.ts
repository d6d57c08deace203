import { expect, test } from "vitest";
import { describeOnDatabases } from "../../../test/support/server";

const AWKWARD = [
  "",
  "NULL",
  'a"b\\c',
  "{x,y}",
  " padded ",
  "2026-01-01T00:00:00.000Z",
  "😀\n\t",
  "\ufeffmark",
  "1",
  null,
];

describeOnDatabases("the database", (getServer) => {
  const query = (sql: string, params?: unknown[]) => getServer().services.database.query<unknown>(sql, params);

  test("returns each kind of parameter as it went in", async () => {
    const at = new Date("2026-03-04T05:06:07.089Z");
    const rows = await query(
      `SELECT $1::text AS text, $2::int AS int, $3::bool AS bool, $4::timestamptz AS date, $5::timestamptz AS iso,
         $6::text AS nothing, $7::text[] AS list, $8::text[] AS empty, $9::float8 AS float, 5::bigint AS big`,
      ["a", 7, false, at, "2026-03-04T07:06:07.089+02:00", null, ["x", "y"], [], 0.5],
    );
    expect(rows).toEqual([
      {
        text: "a",
        int: 7,
        bool: false,
        date: at,
        iso: at,
        nothing: null,
        list: ["x", "y"],
        empty: [],
        float: 0.5,
        big: 5n,
      },
    ]);
  });

  test("runs deferred statements in their order, and commits nothing if one fails", async () => {
    const { transaction } = getServer().services.database.direct;
    const ADD = "INSERT INTO tally (run_id, id, state) VALUES ('deferred', $1, '')";
    const ALL = "SELECT id FROM tally WHERE run_id = 'deferred' ORDER BY id";
    const seen = await transaction(async (tx) => {
      await tx.defer(ADD, ["a"]);
      const rows = await tx.query(ALL);
      await tx.defer(ADD, ["b"]);
      return rows;
    });
    expect(seen).toEqual([{ id: "a" }]);

    let announced = false;
    const failing = transaction(async (tx) => {
      tx.afterCommit(() => (announced = true));
      for (const id of ["c", "a", "d"]) await tx.defer(ADD, [id]);
    });
    await expect(failing).rejects.toThrow(/duplicate key/);
    expect([announced, await query(ALL)]).toEqual([false, [{ id: "a" }, { id: "b" }]]);
  });

  test.each(AWKWARD)("keeps the text %j, alone and in an array", async (text) => {
    expect(await query("SELECT $1::text AS alone, unnest($2::text[]) AS item", [text, [text]])).toEqual([
      { alone: text, item: text },
    ]);
  });

  test("unnests 10,000 rows from arrays that hold nulls", async () => {
    const rows = Array.from({ length: 10_000 }, (_, index) => ({
      text: index % 2 ? `"${index}\\` : null,
      int: index % 3 ? index : null,
      bool: index % 5 ? index % 2 === 0 : null,
      at: index % 7 ? new Date(1_800_000_000_000 + index) : null,
      float: index % 2 ? index + 0.5 : index,
    }));
    const columns = (["text", "int", "bool", "at", "float"] as const).map((key) => rows.map((row) => row[key]));
    expect(
      await query(
        `SELECT * FROM unnest($1::text[], $2::int[], $3::bool[], $4::timestamptz[], $5::float8[])
           AS row (text, int, bool, at, float)`,
        columns,
      ),
    ).toEqual(rows);
  });

  test("runs afterCommit only for a transaction that commits", async () => {
    const { database } = getServer().services;
    const ran: string[] = [];
    const add = (name: string, fail: boolean) =>
      database.transaction(async (tx) => {
        await tx.prisma.agent.create({ data: { id: name, name } });
        tx.afterCommit(() => ran.push(name));
        expect(ran).not.toContain(name);
        if (fail) await tx.query("SELECT 1 / 0");
      });
    await Promise.all([expect(add("lost", true)).rejects.toThrow("division by zero"), add("kept", false)]);
    expect(ran).toEqual(["kept"]);
    expect(await query("SELECT id FROM agent WHERE id IN ('lost', 'kept')")).toEqual([{ id: "kept" }]);
  });
});
