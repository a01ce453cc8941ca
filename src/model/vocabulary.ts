// The words of a client: its tools, its files and its commands. A text that uses another client's word gets a line in its legend.

export type Concept =
  | "askUser"
  | "taskList"
  | "planMode"
  | "startSubagent"
  | "otherTool"
  | "loadSkill"
  | "shell"
  | "readFile"
  | "writeFile"
  | "findFiles"
  | "fetchPage"
  | "searchWeb"
  | "serverTool"
  | "instructionsFile"
  | "clientFolder"
  | "fileMention"
  | "typedCommand"
  | "qualifiedName"
  | "compact"
  | "clientName";

/** What one client calls a concept, and what its model is told of other clients' words for it. */
export interface Term {
  /** These can mean nothing else. */
  words?: string[];
  /** Everyday words. They count only where a text uses them as the name of a tool. */
  toolWords?: string[];
  /** A sentence to follow the other client's word. Without it, the word needs no explanation here. */
  advice?: string;
  /** The client has nothing like it, so the advice says what to do without. */
  isLacking?: boolean;
}

export type Vocabulary = Record<Concept, Term>;

/** Another client's word, as a text has it. */
export interface UsedWord {
  word: string;
  concept: Concept;
}
