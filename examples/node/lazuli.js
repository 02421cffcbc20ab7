// Starts Lazuli for a test file, and gives each test an account of its own.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

/** @param {string[]} [flags] More flags for `lazuli serve`. */
export async function startLazuli(flags = []) {
  const server = spawn(process.env.LAZULI ?? "lazuli",
    ["serve", "--in-memory", "--silent", "--blob-port", "0", "--queue-port", "0", ...flags], { stdio: ["ignore", "pipe", "inherit"] });
  await once(server, "spawn");
  let url = "";
  for await (const line of createInterface({ input: server.stdout })) {
    url = line.match(/Queue service .* at (.*)/)?.[1] ?? "";
    if (url) break;
  }
  server.stdout.resume();

  /** @param {string} method @param {string} path @param {object} [body] */
  async function control(method, path, body) {
    const response = await fetch(`${url}/_lazuli/${path}`, { method, body: JSON.stringify(body) });
    const answer = await response.json();
    if (!response.ok) throw new Error(answer.error);
    return answer;
  }

  return {
    url,
    control,
    stop: () => server.kill(),
    async newAccount() {
      const { name, connection_string: connectionString } = await control("POST", "accounts");
      /** @type {typeof control} */
      const own = (method, path, body) => control(method, `${path}?account=${name}`, body);
      return { name, connectionString, control: own };
    },
  };
}
