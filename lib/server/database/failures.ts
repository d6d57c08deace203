interface DatabaseError {
  code?: unknown;
  message?: string;
  cause?: { originalCode?: string };
  meta?: { driverAdapterError?: DatabaseError };
}

/** PostgreSQL's code for an error, wherever Prisma has put it. */
function sqlState(error: unknown): string {
  const { meta, cause, code } = (error ?? {}) as DatabaseError;
  return meta?.driverAdapterError?.cause?.originalCode ?? cause?.originalCode ?? String(code);
}

/** Class 22: a value that the column's type cannot hold, such as the year 0. */
export function isBadValue(error: unknown): boolean {
  return /^22\w{3}$/.test(sqlState(error));
}

export function isConnectionLost(error: unknown): boolean {
  return (
    /^(08\w{3}|57P0\d|53300|P1001|P1008|P1017|ECONNREFUSED|ECONNRESET|EPIPE)$/.test(sqlState(error)) ||
    /Connection terminated|not queryable|closed the connection|reach database server/.test(String(error))
  );
}

export function isPermissionDenied(error: unknown): boolean {
  return sqlState(error) === "42501";
}

export function isDuplicate(error: unknown): boolean {
  return sqlState(error) === "23505";
}
