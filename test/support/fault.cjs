// Preloaded into skillc. At the Nth change to the disk, it kills the process or fails as a full disk does.
const fs = require("node:fs");

const [kind, at] = process.env.FAULT.split(":");
let calls = 0;

for (const name of ["writeFileSync", "renameSync", "rmSync", "rmdirSync", "mkdirSync", "chmodSync"]) {
  const real = fs[name];
  const needsSpace = name === "writeFileSync" || name === "mkdirSync";
  fs[name] = (...args) => {
    if (++calls < Number(at) || (kind === "full" && !needsSpace)) return real(...args);
    // A write that is cut short leaves half of its bytes.
    if (name === "writeFileSync") real(args[0], args[1].slice(0, args[1].length / 2));
    if (kind === "kill") process.kill(process.pid, "SIGKILL");
    throw Object.assign(new Error("ENOSPC: no space left on device"), { code: "ENOSPC", syscall: "write" });
  };
}

process.on("exit", () => fs.writeSync(2, `changes: ${calls}\n`));
