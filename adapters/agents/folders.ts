import { join } from "node:path";
import type { ClientFolders } from "../../src/model/adapter.ts";

export const folders: ClientFolders = {
  project: ".agents",
  user: ({ home }) => join(home, ".agents"),
  searched: (folder) => [join(folder, "skills")],
};
