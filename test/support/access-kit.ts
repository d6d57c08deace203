import { routeTable } from "../../app/api";
import { startServer } from "../../lib/server/http/server";
import type { TestServer } from "./server";

/** The session's cookie, as a request's header. */
export const cookieOf = ({ headers }: { headers: Headers }) => ({ cookie: headers.getSetCookie()[0]!.split(";")[0]! });

export const tokenOf = (link: string) => link.split("=")[1]!;

export function accessKit(getServer: () => TestServer) {
  const useLink = (link: string) => getServer().anonymous.post("/api/auth/sign-in/link", { token: tokenOf(link) });
  const invite = async (email: string, role = "operator") => {
    const { user, sign_in_link } = (await getServer().admin.post("/users", { email, role })).body;
    return { id: user.id as string, link: sign_in_link as string };
  };
  return {
    useLink,
    invite,
    me: (headers: Record<string, string>) => getServer().anonymous.get("/me", undefined, headers),
    usePassword: (email: string, password: string, headers?: Record<string, string>) =>
      getServer().anonymous.post("/api/auth/sign-in/email", { email, password }, headers),
    /** Someone who has signed in, and has the password if one is given. */
    async person(email: string, role = "operator", password?: string) {
      const { id, link } = await invite(email, role);
      const signedIn = await useLink(link);
      const session = cookieOf(signedIn);
      if (password) await getServer().anonymous.post("/me/password", { password }, session);
      return { id, session, browser: { cookie: signedIn.headers.getSetCookie()[1]!.split(";")[0]! } };
    },
    /** Newest first. */
    events: async (type: string): Promise<any[]> =>
      (await getServer().auditor.get(`/audit?type=${type}&order=desc&limit=200`)).body.data,
    /** A second server on the same PostgreSQL. The embedded database has only the one. */
    async replica() {
      const { database, services, url } = getServer();
      if (database === "embedded") return { url, stop: async () => {} };
      return startServer({ settings: { ...services.settings, port: 0 }, host: "127.0.0.1", routes: routeTable });
    },
  };
}
