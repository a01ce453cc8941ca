// Each client refreshes a made-up, expired login against a token server on loopback.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { statSync } from "node:fs";
import { createServer } from "node:http";
import { createServer as createTlsServer } from "node:https";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { skillc, start } from "../support/compile.ts";
import { EXAMPLE, folder, put, read } from "../support/files.ts";
import { json, madeUpUser, prompting } from "./users.ts";

async function listen(server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return `http://127.0.0.1:${server.address().port}`;
}

const answer = (response, value, status = 200) =>
  response.writeHead(status, { "content-type": "application/json" }).end(json(value));

test("Codex", async () => {
  const jwt = (exp) =>
    `e30.${Buffer.from(json({ exp, "https://api.openai.com/auth": { chatgpt_account_id: "account", chatgpt_plan_type: "plus" } })).toString("base64url")}.x`;
  const fresh = jwt(4_000_000_000);
  let refreshes = 0;
  // A refresh token works once.
  const url = await listen(
    createServer((request, response) => {
      if (request.url !== "/token") return answer(response, {}, 404);
      return ++refreshes > 1
        ? answer(response, { error: { code: "refresh_token_reused" } }, 401)
        : answer(response, { id_token: fresh, access_token: fresh, refresh_token: "second" });
    }),
  );
  const user = await madeUpUser({ codex: undefined });
  const tokens = { id_token: jwt(1), access_token: jwt(1), refresh_token: "first", account_id: "account" };
  put(user.home, {
    ".codex/auth.json": json({ auth_mode: "chatgpt", tokens, last_refresh: "2020-01-01T00:00:00Z" }),
    ".codex/config.toml": `chatgpt_base_url = "${url}"\n${read(user.home, ".codex/config.toml")}\n[features]\nenable_request_compression = false\napps = false\n`,
  });
  const env = { ...user.env, CODEX_REFRESH_TOKEN_URL_OVERRIDE: `${url}/token` };
  await skillc(["run", EXAMPLE, "-t", "codex", "--", ...prompting.codex("hello")], { cwd: user.cwd, env });
  expect(JSON.parse(read(user.home, ".codex/auth.json")).tokens.refresh_token).toBe("second");

  const { stderr } = await start("codex", prompting.codex("outside any session"), { cwd: user.cwd, env });
  expect([refreshes, user.models.codex.requests.map(({ headers }) => headers.authorization)], stderr).toEqual([
    1,
    [`Bearer ${fresh}`, `Bearer ${fresh}`],
  ]);
});

test("Gemini", async () => {
  // The token server's address is fixed, so a proxy on loopback answers in its place. It forwards nothing.
  const keys = folder();
  const request =
    "req -x509 -newkey rsa:2048 -nodes -keyout key -out cert -days 1 -subj /CN=stand-in -addext subjectAltName=DNS:*.googleapis.com";
  execFileSync("openssl", request.split(" "), { cwd: keys, stdio: "ignore" });
  let refreshes = 0;
  const bearers = [];
  const tls = createTlsServer({ key: read(keys, "key"), cert: read(keys, "cert") }, ({ url, headers }, response) => {
    if (url === "/token")
      return answer(response, { access_token: `fresh-${++refreshes}`, expires_in: 3600, token_type: "Bearer" });
    if (url.includes("loadCodeAssist")) bearers.push(headers.authorization);
    return url.includes("info")
      ? answer(response, { expires_in: 3600, scope: "all", email: "user@example.com" })
      : answer(response, {}, 400);
  });
  const proxy = createServer().on("connect", (_, socket) =>
    socket.write("HTTP/1.1 200 OK\r\n\r\n", () => tls.emit("connection", socket)),
  );
  const user = await madeUpUser({ gemini: undefined });
  put(user.home, {
    ".gemini/.env": "",
    ".gemini/settings.json": read(user.home, ".gemini/settings.json").replace("gemini-api-key", "oauth-personal"),
    ".gemini/oauth_creds.json": {
      text: json({ access_token: "old", refresh_token: "lasting", expiry_date: 1 }),
      mode: 0o600,
    },
  });
  const { GOOGLE_GEMINI_BASE_URL, ...rest } = user.env;
  const env = { ...rest, HTTPS_PROXY: await listen(proxy), NODE_EXTRA_CA_CERTS: join(keys, "cert") };
  const { stderr } = await skillc(["run", EXAMPLE, "-t", "gemini", "--", ...prompting.gemini("hello")], {
    cwd: user.cwd,
    env,
  });
  expect(JSON.parse(read(user.home, ".gemini/oauth_creds.json")), stderr).toMatchObject({
    access_token: expect.stringMatching(/^fresh/),
    refresh_token: "lasting",
  });
  expect(statSync(join(user.home, ".gemini/oauth_creds.json")).mode & 0o777).toBe(0o600);

  const [inSession, { access_token }] = [refreshes, JSON.parse(read(user.home, ".gemini/oauth_creds.json"))];
  bearers.length = 0;
  await start("gemini", prompting.gemini("outside any session"), { cwd: user.cwd, env });
  expect([refreshes, bearers[0]]).toEqual([inSession, `Bearer ${access_token}`]);
});
