// What an adapter gives. Each part loads only when a command needs it.
import type { Target } from "./emit/target.ts";
import type { AdapterOption, ClientFolders, HookTrust } from "./model/adapter.ts";
import type { Client } from "./model/client.ts";
import type { Vocabulary } from "./model/vocabulary.ts";
import type { Reader } from "./read/reader.ts";

/** Everything known about one client. */
export interface Adapter {
  id: string;
  title: string;
  /** Other names that `compatibleProviders` accepts. */
  aliases: readonly string[];
  /** Built when no target is named. */
  isDefault: boolean;
  /** A package may hold ready-made skills for it, in a folder named for its id. */
  takesReadyMade?: boolean;
  options?: readonly AdapterOption[];
  folders: ClientFolders;
  vocabulary: Vocabulary;
  /** Reads this client's own format as a source. */
  reader?(): Promise<Reader>;
  target(): Promise<Target>;
  /** The script that runs a hook of this client's protocol in the other clients. */
  hookTranslator?(): Promise<string>;
  /** Absent for a layout that no one program stands behind. */
  client?(): Promise<Client>;
  /** Present for a client that runs a hook only once its user has trusted it. */
  hookTrust?(): Promise<HookTrust>;
}
