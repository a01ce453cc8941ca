// The bridge of a loose install. Claude Code needs no translation, only the variables that a plugin would have.
import { main } from "../../src/bridge/main.ts";

main();
