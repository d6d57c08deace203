import type { BetterAuthOptions } from "better-auth";
import { prismaAdapter } from "better-auth/adapters/prisma";
import { createAuthEndpoint, isAPIError } from "better-auth/api";
import { setSessionCookie } from "better-auth/cookies";
import { betterAuth } from "better-auth/minimal";
import { z } from "zod";
import { Refusal } from "../../core/refusal";
import type { Database } from "../database/database";
import type { Settings } from "../settings";

/** All that Signalbox uses of Better Auth, none of whose own routes is mounted. Headers returned set the cookie. */
export interface Sessions {
  current(headers: Headers): Promise<{ id: string; user: { id: string; email: string; role: string } } | null>;
  startWithPassword(email: string, password: string): Promise<Headers>;
  /** For a person who has proved who they are in some other way. */
  start(userId: string): Promise<Headers>;
  end(headers: Headers): Promise<Headers>;
}

const startSession = createAuthEndpoint(
  "/start-session",
  { method: "POST", body: z.object({ userId: z.string() }), metadata: { SERVER_ONLY: true } },
  async (endpoint) => {
    const { internalAdapter } = endpoint.context;
    const user = await internalAdapter.findUserById(endpoint.body.userId);
    if (!user) throw endpoint.error("UNAUTHORIZED");
    await setSessionCookie(endpoint, { user, session: await internalAdapter.createSession(user.id) });
  },
);

export function sharedOptions(
  settings: Settings,
): Pick<BetterAuthOptions, "baseURL" | "secret" | "telemetry" | "logger" | "advanced"> {
  return {
    // With https, cookies are Secure.
    baseURL: settings.publicUrl ?? "http://localhost",
    secret: settings.secret,
    telemetry: { enabled: false },
    logger: { disabled: true },
    // Cookies do not tell ports apart, and a demo must not sign anyone out of a real console on the same machine.
    advanced: { cookiePrefix: settings.demo ? "signalbox-demo" : "signalbox" },
  };
}

export function wrongCredentials(): Refusal {
  return new Refusal("unauthenticated", "wrong_credentials", "The email address or the password is wrong.");
}

export function createSessions(database: Database, settings: Settings): Sessions {
  const { api } = betterAuth({
    ...sharedOptions(settings),
    database: prismaAdapter(database.prisma, { provider: "postgresql" }),
    emailAndPassword: { enabled: true, disableSignUp: true },
    user: {
      additionalFields: {
        role: { type: "string", required: true, input: false },
        deactivatedAt: { type: "date", required: false, input: false },
      },
    },
    session: { expiresIn: settings.sessionS, disableSessionRefresh: true },
    plugins: [{ id: "signalbox", endpoints: { startSession } }],
  });
  return {
    async current(headers) {
      const found = await api.getSession({ headers });
      return found && !found.user.deactivatedAt ? { id: found.session.id, user: found.user } : null;
    },
    async startWithPassword(email, password) {
      try {
        return (await api.signInEmail({ body: { email, password }, returnHeaders: true })).headers;
      } catch (error) {
        if (!isAPIError(error) || error.statusCode >= 500) throw error;
        throw wrongCredentials();
      }
    },
    start: async (userId) => (await api.startSession({ body: { userId }, returnHeaders: true })).headers,
    end: async (headers) => (await api.signOut({ headers, returnHeaders: true })).headers,
  };
}
