// Sources that come as one file: an archive, or a package from npm.
import { createHash } from "node:crypto";
import { basename, join } from "node:path";
import fs from "fs-extra";
import { eachChunk, statIfPresent } from "../files/system.ts";
import { runTool } from "../launch/tool.ts";
import type { User } from "../model/client.ts";
import { fail } from "../model/diagnostic.ts";
import { LIMITS } from "../model/limits.ts";
import type { Pin } from "../model/package.ts";
import { withoutCredentials } from "../util/wording.ts";
import { cachePath, store, withCacheScratch } from "./cache.ts";
import { ARCHIVE } from "./spec.ts";
import { unpack } from "./unpack.ts";

interface Fetched {
  folder: string;
  pin: Pin;
}

/** Unpacks the file that `obtain` gives, unless the cache has the pinned one. */
async function fetchFile(
  name: string,
  isZip: boolean,
  pinned: Pin,
  user: User,
  obtain: (scratch: string) => Promise<{ file: string; version?: string }>,
): Promise<Fetched> {
  const cached = pinned.integrity && cachePath(user, pinned.integrity, name);
  if (cached && statIfPresent(cached)) return { folder: cached, pin: pinned };
  return withCacheScratch(user, async (scratch) => {
    const { file, version } = await obtain(scratch);
    const hash = createHash("sha512");
    eachChunk(file, (bytes) => hash.update(bytes));
    const integrity = `sha512-${hash.digest("base64")}`;
    if (pinned.integrity && pinned.integrity !== integrity)
      fail("lock-mismatch", `${name} is not the file that the lock file pins.`);
    const folder = cachePath(user, integrity, name);
    if (!statIfPresent(folder)) {
      const files = join(scratch, "files");
      await unpack(file, isZip, files);
      // Most archives wrap their content in one folder.
      const [only, other] = fs.readdirSync(files, { withFileTypes: true }).filter((entry) => entry.name !== "__MACOSX");
      const isWrapped =
        only?.isDirectory() &&
        !other &&
        !/^(skills|commands|agents|hooks|plugins|\..*)$/.test(only.name) &&
        !statIfPresent(join(files, only.name, "SKILL.md"));
      store(isWrapped && only ? join(files, only.name) : files, folder);
    }
    return { folder, pin: { version, integrity } };
  });
}

async function download(url: string, file: string): Promise<void> {
  const refuse = (reason: string): never =>
    fail("source-missing", withoutCredentials(`${url} could not be fetched: ${reason}.`), {
      hint: "Check the address.",
    });
  const address = URL.canParse(url) ? new URL(url) : refuse("it is no URL");
  const login =
    address.username && Buffer.from(decodeURIComponent(`${address.username}:${address.password}`)).toString("base64");
  const response = await fetch(address.origin + address.pathname + address.search, {
    headers: login ? { authorization: `Basic ${login}` } : {},
  }).catch((error: Error) => refuse((error.cause as Error | undefined)?.message ?? error.message));
  if (!response.ok || !response.body) return refuse(`status ${response.status}`);
  let size = 0;
  fs.writeFileSync(file, "");
  try {
    for await (const bytes of response.body) {
      size += bytes.length;
      if (size > LIMITS.archiveBytes)
        fail("limit-exceeded", `The archive is over the limit of ${LIMITS.archiveBytes / 2 ** 20} MB.`);
      fs.appendFileSync(file, bytes);
    }
  } catch (error) {
    if (error instanceof TypeError) refuse(error.message);
    throw error;
  }
}

export function fetchArchive(location: string, pinned: Pin, user: User): Promise<Fetched> {
  const isUrl = /^https?:/.test(location);
  const name = basename(isUrl ? (location.split("?")[0] as string) : location);
  return fetchFile(name.replace(ARCHIVE, ""), /\.zip$/i.test(name), pinned, user, async (scratch) => {
    const file = isUrl ? join(scratch, "download") : location;
    if (isUrl) await download(location, file);
    return { file };
  });
}

export function fetchPackage(name: string, range: string, pinned: Pin, user: User): Promise<Fetched> {
  return fetchFile(basename(name), false, pinned, user, async (scratch) => {
    // It runs in the project, whose .npmrc may name the registry.
    const printed = runTool(
      "npm",
      [
        "pack",
        `${name}@${pinned.version ?? range}`,
        "--ignore-scripts",
        "--json",
        "--no-workspaces",
        "--pack-destination",
        scratch,
      ],
      user,
    );
    const [{ version }] = Object.values(JSON.parse(printed)) as [{ version: string }];
    return { file: join(scratch, fs.readdirSync(scratch)[0] as string), version };
  });
}
