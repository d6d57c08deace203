import { serve } from "./http";

export type Snapshot = { id: string; taken: string };

const ARTICLE = "FLASK-1L";
const CERTIFICATE = "FC-2291";
const SNAPSHOTS: Snapshot[] = [
  { id: "snap-118", taken: "2019-03-02" },
  { id: "snap-407", taken: "2021-11-19" },
];

/** A safety register that has withdrawn its reports, a web archive that stopped copying them, and the maker's site. */
export function startArchives(): Promise<string> {
  const unknown = (what: string): [404, object] => [404, { error: `Nothing is on file for ${what}` }];
  return serve<{ sku: string; certificate: string; snapshot: string }>({
    "/register/search": ({ sku }) =>
      sku === ARTICLE ? [200, { sku, certificate: CERTIFICATE, issued: "2025-06-30" }] : unknown(sku),
    "/register/reports": ({ certificate }) => [410, { error: `The report for ${certificate} is no longer published` }],
    "/archive/snapshots": ({ certificate }) =>
      certificate === CERTIFICATE ? [200, { certificate, snapshots: SNAPSHOTS }] : unknown(certificate),
    "/archive/copies": ({ snapshot }) =>
      SNAPSHOTS.some(({ id }) => id === snapshot)
        ? [200, { source: `the archive's copy ${snapshot}`, finding: "Safe for drinks of up to 70 °C." }]
        : unknown(snapshot),
    "/maker/datasheets": ({ sku }) =>
      sku === ARTICLE
        ? [200, { source: "the maker's data sheet", finding: "Safe for drinks of up to 95 °C." }]
        : unknown(sku),
  });
}
