import { resolve } from "node:path";
import { z } from "zod";
import type { PersonRole } from "../core/actor";
import { isNetwork } from "../core/notification/private-address";
import { storedSecret } from "./access/stored-secret";
import { SetupError } from "./setup-error";

const DEFAULT_OPENAI_MODEL = "gpt-4.1-mini";

const whole = z.coerce.number().int().positive();
const seconds = z.coerce.number().positive();
const httpUrl = z.url({ protocol: /^https?$/, error: "Expected an http:// or https:// address" });
const list = z.string().transform((text) => text.split(",").map((item) => item.trim()));
const network = z.string().refine(isNetwork, "Expected IP addresses or ranges such as 10.0.0.0/8, with commas between");
const groups = list.transform((names) => names.filter(Boolean)).default([]);
const issuer = httpUrl
  .refine(
    (url) => /^(https:|http:\/\/(localhost|127\.0\.0\.1|\[::1\])(:\d+)?(\/|$))/.test(url),
    "Expected an https:// address, unless the provider is on this machine",
  )
  .transform((url) => url.replace(/\/$/, ""));

const environmentSchema = z
  .object({
    PORT: z.coerce.number().int().min(0).max(65_535).default(3000),
    DATABASE_URL: z
      .string()
      .regex(/^postgres(ql)?:\/\//, "Expected a postgres:// address")
      .optional(),
    SIGNALBOX_DATA_DIR: z.string().default(".signalbox"),
    SIGNALBOX_PUBLIC_URL: httpUrl.transform((url) => new URL(url).origin).optional(),
    SIGNALBOX_SECRET: z.string().min(32).optional(),
    SIGNALBOX_SIGNING_KEY: z
      .string()
      .regex(/^[\w+/-]{43}=?$/, "Expected 32 bytes in base64, such as `openssl rand -base64 32` prints")
      .optional(),
    SIGNALBOX_ADMIN_EMAIL: z.email().toLowerCase().default("admin@signalbox.local"),
    SIGNALBOX_SESSION_HOURS: z.coerce
      .number()
      .positive()
      .max(24 * 365)
      .default(24 * 7),
    SIGNALBOX_TRUSTED_PROXIES: list.pipe(z.array(network)).default([]),
    SIGNALBOX_OIDC_ISSUER: issuer.optional(),
    SIGNALBOX_OIDC_CLIENT_ID: z.string().default(""),
    SIGNALBOX_OIDC_CLIENT_SECRET: z.string().optional(),
    SIGNALBOX_OIDC_NAME: z.string().default("single sign-on"),
    SIGNALBOX_OIDC_SCOPES: z.string().default("openid email profile"),
    SIGNALBOX_OIDC_GROUPS_CLAIM: z.string().default("groups"),
    SIGNALBOX_OIDC_VERIFIED_CLAIM: z.string().default("email_verified"),
    SIGNALBOX_OIDC_ADMIN_GROUPS: groups,
    SIGNALBOX_OIDC_REVIEWER_GROUPS: groups,
    SIGNALBOX_OIDC_OPERATOR_GROUPS: groups,
    SIGNALBOX_OIDC_AUDITOR_GROUPS: groups,
    SIGNALBOX_LOG_LEVEL: z.enum(["debug", "info", "warn", "error", "silent"]).default("info"),
    SIGNALBOX_METRICS_TOKEN: z.string().trim().min(16).optional(),
    OPENAI_API_KEY: z.string().optional(),
    OPENAI_BASE_URL: httpUrl.optional(),
    SIGNALBOX_MODEL: z.string().optional(),
    SIGNALBOX_MODEL_TIMEOUT_S: seconds.max(3600).default(60),
    SIGNALBOX_MAX_BODY_BYTES: whole.default(8 * 1024 * 1024),
    SIGNALBOX_MAX_IMPORT_BYTES: whole.default(256 * 1024 * 1024),
    SIGNALBOX_MAX_STEPS: whole.default(10_000),
    SIGNALBOX_MAX_NESTING: whole.max(1000).default(100),
    SIGNALBOX_MAX_INSTRUCTION_LENGTH: whole.default(10_000),
    SIGNALBOX_MAX_REQUESTS_PER_S: whole.default(10_000),
    SIGNALBOX_MAX_MODEL_CALLS: whole.default(16),
    SIGNALBOX_AGENT_SILENT_AFTER_S: seconds.default(3600),
    SIGNALBOX_PRIVATE_DESTINATIONS: list.pipe(z.array(network)).default([]),
    SIGNALBOX_MESSAGE_DELAY_S: z.coerce.number().min(0).max(3600).default(5),
    SIGNALBOX_MESSAGE_TIMEOUT_S: seconds.max(300).default(15),
    SIGNALBOX_MESSAGE_RETRY_S: list
      .pipe(z.array(z.coerce.number<string>().positive().max(86_400)))
      .default([5, 30, 120, 600, 3600, 10_800]),
  })
  .refine((env) => env.OPENAI_BASE_URL === undefined || env.SIGNALBOX_MODEL !== undefined, {
    path: ["SIGNALBOX_MODEL"],
    error: "OPENAI_BASE_URL is set, so this must name one of the models of that endpoint",
  })
  .refine((env) => env.SIGNALBOX_TRUSTED_PROXIES.length === 0 || env.SIGNALBOX_PUBLIC_URL !== undefined, {
    path: ["SIGNALBOX_PUBLIC_URL"],
    error: "SIGNALBOX_TRUSTED_PROXIES is set, so this must be the address at which people reach the proxy",
  });

export interface OidcSettings {
  /** Without a slash at the end. */
  issuer: string;
  clientId: string;
  clientSecret?: string;
  name: string;
  scopes: string[];
  groupsClaim: string;
  verifiedClaim: string;
  groups: Record<PersonRole, string[]>;
}

export interface ModelSettings {
  name: string;
  baseUrl?: string;
  apiKey?: string;
  timeoutMs: number;
}

export interface Settings {
  port: number;
  /** Null for the embedded database. */
  databaseUrl: string | null;
  dataDir: string;
  /** Where people reach the console, if that is not where the server listens. */
  publicUrl: string | null;
  secret: string;
  /** Whether the secret is a setting, and not the one in the data folder. */
  hasOwnSecret: boolean;
  /** Of the Ed25519 key that signs checkpoints. Null derives it from the secret. */
  signingSeed: Uint8Array | null;
  adminEmail: string;
  sessionS: number;
  /** The networks whose X-Forwarded-For is believed. */
  trustedProxies: string[];
  oidc: OidcSettings | null;
  logLevel: string;
  metricsToken: string | null;
  model: ModelSettings | null;
  limits: { bodyBytes: number; importBytes: number; steps: number; nesting: number; instructionLength: number };
  /** For each key, on this replica. */
  requestsPerS: number;
  modelCallsAtOnce: number;
  agentSilentAfterS: number;
  messages: { allowedNetworks: string[]; delayS: number; timeoutS: number; retryS: number[] };
  /** Lets anyone sign in as anyone. Only `signalbox demo` sets it; no variable does. */
  demo: boolean;
}

/** An empty variable counts as unset. With no SIGNALBOX_SECRET, one is generated into the data folder at first use. */
export function readSettings(environment: Record<string, string | undefined>): Settings {
  const parsed = environmentSchema.safeParse(
    Object.fromEntries(Object.entries(environment).filter(([, text]) => text)),
  );
  if (!parsed.success) {
    throw new SetupError(parsed.error.issues.map(({ path, message }) => `${String(path[0])}: ${message}`).join("\n"));
  }
  const env = parsed.data;
  const dataDir = resolve(env.SIGNALBOX_DATA_DIR);
  return {
    port: env.PORT,
    databaseUrl: env.DATABASE_URL ?? null,
    dataDir,
    publicUrl: env.SIGNALBOX_PUBLIC_URL ?? null,
    get secret() {
      return (env.SIGNALBOX_SECRET ??= storedSecret(dataDir));
    },
    hasOwnSecret: env.SIGNALBOX_SECRET !== undefined,
    signingSeed: env.SIGNALBOX_SIGNING_KEY ? Buffer.from(env.SIGNALBOX_SIGNING_KEY, "base64") : null,
    adminEmail: env.SIGNALBOX_ADMIN_EMAIL,
    sessionS: Math.ceil(env.SIGNALBOX_SESSION_HOURS * 3600),
    trustedProxies: env.SIGNALBOX_TRUSTED_PROXIES,
    oidc: oidcOf(env),
    logLevel: env.SIGNALBOX_LOG_LEVEL,
    metricsToken: env.SIGNALBOX_METRICS_TOKEN ?? null,
    model: modelOf(env),
    limits: {
      bodyBytes: env.SIGNALBOX_MAX_BODY_BYTES,
      importBytes: env.SIGNALBOX_MAX_IMPORT_BYTES,
      steps: env.SIGNALBOX_MAX_STEPS,
      nesting: env.SIGNALBOX_MAX_NESTING,
      instructionLength: env.SIGNALBOX_MAX_INSTRUCTION_LENGTH,
    },
    requestsPerS: env.SIGNALBOX_MAX_REQUESTS_PER_S,
    modelCallsAtOnce: env.SIGNALBOX_MAX_MODEL_CALLS,
    agentSilentAfterS: env.SIGNALBOX_AGENT_SILENT_AFTER_S,
    messages: {
      allowedNetworks: env.SIGNALBOX_PRIVATE_DESTINATIONS,
      delayS: env.SIGNALBOX_MESSAGE_DELAY_S,
      timeoutS: env.SIGNALBOX_MESSAGE_TIMEOUT_S,
      retryS: env.SIGNALBOX_MESSAGE_RETRY_S,
    },
    demo: false,
  };
}

export function isHttps({ publicUrl }: Settings): boolean {
  return publicUrl?.startsWith("https:") ?? false;
}

function oidcOf(env: z.infer<typeof environmentSchema>): OidcSettings | null {
  if (env.SIGNALBOX_OIDC_ISSUER === undefined) return null;
  const groups = {
    admin: env.SIGNALBOX_OIDC_ADMIN_GROUPS,
    reviewer: env.SIGNALBOX_OIDC_REVIEWER_GROUPS,
    operator: env.SIGNALBOX_OIDC_OPERATOR_GROUPS,
    auditor: env.SIGNALBOX_OIDC_AUDITOR_GROUPS,
  };
  if (env.SIGNALBOX_OIDC_CLIENT_ID === "") {
    throw new SetupError("SIGNALBOX_OIDC_CLIENT_ID: SIGNALBOX_OIDC_ISSUER is set, so this must be too");
  }
  if (Object.values(groups).flat().length === 0) {
    throw new SetupError("SIGNALBOX_OIDC_ADMIN_GROUPS: Name the groups of at least one role, or nobody could sign in");
  }
  return {
    issuer: env.SIGNALBOX_OIDC_ISSUER,
    clientId: env.SIGNALBOX_OIDC_CLIENT_ID,
    clientSecret: env.SIGNALBOX_OIDC_CLIENT_SECRET,
    name: env.SIGNALBOX_OIDC_NAME,
    scopes: env.SIGNALBOX_OIDC_SCOPES.split(/[\s,]+/).filter(Boolean),
    groupsClaim: env.SIGNALBOX_OIDC_GROUPS_CLAIM,
    verifiedClaim: env.SIGNALBOX_OIDC_VERIFIED_CLAIM,
    groups,
  };
}

function modelOf(env: z.infer<typeof environmentSchema>): ModelSettings | null {
  if (env.OPENAI_API_KEY === undefined && env.OPENAI_BASE_URL === undefined) return null;
  return {
    name: env.SIGNALBOX_MODEL ?? DEFAULT_OPENAI_MODEL,
    baseUrl: env.OPENAI_BASE_URL,
    apiKey: env.OPENAI_API_KEY,
    timeoutMs: Math.ceil(env.SIGNALBOX_MODEL_TIMEOUT_S * 1000),
  };
}
