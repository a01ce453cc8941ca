const MB = 1024 * 1024;

/** Past these, skillc refuses. Each is far above the largest public skills repo. */
export const LIMITS = {
  documentBytes: 4 * MB,
  headerBytes: 64 * 1024,
  fileBytes: 512 * MB,
  filesPerSkill: 20_000,
  entriesPerSource: 500_000,
  folderLinks: 5000,
  depth: 32,
  yamlAliases: 100,
  steps: 100,
  archiveBytes: 1024 * MB,
  archiveEntries: 100_000,
} as const;
