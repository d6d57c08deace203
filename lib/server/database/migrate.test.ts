import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { describeOnDatabases } from "../../../test/support/server";
import { createStore, hasPostgres } from "../../../test/support/stores";
import { packageRoot } from "../../package-root";
import { closeServices, openServices } from "../services";
import { readSettings } from "../settings";

const SQL_TYPES: Record<string, string> = {
  String: "text",
  "String[]": "text[]",
  Int: "integer",
  BigInt: "bigint",
  Float: "double precision",
  Boolean: "boolean",
  Json: "jsonb",
  DateTime: "timestamp(3) with time zone",
};

/** Each column and index that schema.prisma declares, as one line. */
function declared() {
  const schema = readFileSync(join(packageRoot, "prisma", "schema.prisma"), "utf8");
  return [...schema.matchAll(/^model \w+ \{(.*?)^\}/gms)].flatMap(([, body]) => {
    const table = /@@map\("(\w+)"\)/.exec(body!)![1];
    const fields = [...body!.matchAll(/^ {2}(\w+) +([\w[\]]+)(\??)(.*)$/gm)]
      .filter(([, , type]) => type! in SQL_TYPES)
      .map(([, name, type, optional, rest]) => ({
        name,
        column: /@map\("(\w+)"\)/.exec(rest!)?.[1] ?? name,
        definition: `${SQL_TYPES[type!]}${optional ? "" : " not null"}`,
        index: /@(id|unique)\b/.exec(rest!)?.[1],
      }));
    const columnOf = (name: string) => fields.find((field) => field.name === name)?.column;
    return [
      ...fields.map(({ column, definition }) => `${table}.${column} ${definition}`),
      ...fields.filter(({ index }) => index).map(({ column, index }) => `${table} ${index} ${column}`),
      ...[...body!.matchAll(/@@(id|unique|index)\(\[(.*?)\]/g)].map(
        ([, kind, names]) => `${table} ${kind} ${names!.split(", ").map(columnOf).join()}`,
      ),
    ];
  });
}

const FOUND = `
  WITH tables AS (
    SELECT oid, relname FROM pg_class
    WHERE relkind = 'r' AND relnamespace = 'public'::regnamespace AND relname <> 'migration'
  )
  SELECT concat(relname, '.', attname, ' ', format_type(atttypid, atttypmod), CASE WHEN attnotnull THEN ' not null' END) AS line
  FROM tables JOIN pg_attribute ON attrelid = oid WHERE attnum > 0 AND NOT attisdropped
  UNION ALL
  SELECT concat(relname, CASE WHEN indisprimary THEN ' id ' WHEN indisunique THEN ' unique ' ELSE ' index ' END, (
    SELECT string_agg(attname, ',' ORDER BY place)
    FROM unnest(indkey::int2[]) WITH ORDINALITY AS key (number, place)
    JOIN pg_attribute ON attrelid = indrelid AND attnum = number))
  FROM tables JOIN pg_index ON indrelid = oid WHERE indexprs IS NULL`;

describeOnDatabases("migrations", (getServer, kind) => {
  test("give exactly the columns and indexes of schema.prisma", async () => {
    const found = await getServer().services.database.query<{ line: string }>(FOUND);
    expect(declared()).toContain("run index status,created_at,id");
    expect(found.map(({ line }) => line).sort()).toEqual(declared().sort());
  });

  test("leave the data as it is at the next start", async () => {
    const before = await getServer().admin.get("/users");
    await getServer().restart();
    expect((await getServer().admin.get("/users")).body).toEqual(before.body);
  });

  test("refuse a store from a newer release, and let go of it", async () => {
    const store = await createStore(kind);
    onTestFinished(store.remove);
    const services = await openServices(readSettings(store.env));
    await services.database.query("INSERT INTO migration (name) VALUES ('9999_future')");
    await closeServices(services);
    for (let round = 0; round < 2; round++) {
      await expect(openServices(readSettings(store.env))).rejects.toThrow(/newer release .*9999_future/);
    }
  });
});

test.skipIf(!hasPostgres)(
  "replicas that start together all come up, on an empty database or with no queue",
  async () => {
    const store = await createStore("postgres");
    onTestFinished(store.remove);
    for (let round = 0; round < 2; round++) {
      const replicas = await Promise.all([1, 2, 3, 4].map(() => openServices(readSettings(store.env))));
      for (const queue of ["announce", "deliver"])
        await Promise.all(replicas.map(({ jobs }) => jobs.work(queue, { concurrency: 1 }, async () => {})));
      expect(await Promise.all(replicas.map(({ database }) => database.prisma.systemHead.count()))).toEqual([
        1, 1, 1, 1,
      ]);
      await Promise.all(replicas.map(({ jobs }) => jobs.stop()));
      await replicas[0]!.database.query("DROP SCHEMA pgboss CASCADE");
      await Promise.all(replicas.map(closeServices));
    }
  },
);
