// Claude Code needs no translation. Its bridge gives a program the variables and names that it had in the source.
import { main } from "../../src/bridge/main.ts";
import { dialect } from "./dialect.ts";

// Status 2 would make a Stop hook that cannot run ask for another turn without end.
main(dialect, process.env.CLAUDE_PROJECT_DIR, 1);
