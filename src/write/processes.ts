// Identifies the process and the machine that own a lock or a session home.
import { hostname } from "node:os";
import { sha256 } from "../util/hash.ts";

export function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

export function machineId(): string {
  return sha256(hostname()).slice(0, 6);
}
