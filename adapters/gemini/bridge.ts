// The entry point of the script that ships with this client's hooks and servers.
import { main } from "../../src/bridge/main.ts";
import { dialect } from "./dialect.ts";

main(dialect);
