// The bridge of a loose install. Claude Code needs no translation, only the variables that a plugin would have.
import { main } from "../../src/bridge/main.ts";
import { dialect } from "./dialect.ts";

// Status 2 would make a Stop hook that cannot run ask for another turn without end.
main(dialect, process.env.CLAUDE_PROJECT_DIR, 1);
