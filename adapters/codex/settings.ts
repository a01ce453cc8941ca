// What Codex has to be told in config.toml, and what its user has to do.
import type { Draft } from "../../src/emit/draft.ts";

/** Codex brings these skills itself. When two skills share a name, `$name` calls neither. */
const BUNDLED = [
  "create-statusline",
  "imagegen",
  "match-settings-to-the-task",
  "openai-docs",
  "review-agent",
  "skill-creator",
  "skill-installer",
];

export function addSettings(draft: Draft, hasHooks: boolean): void {
  const { layout } = draft.request;
  const set = (at: string[], value: boolean): void =>
    void draft.plan.entries.push({ kind: "key", path: "config.toml", at, value, owner: "" });
  const isOurHome = layout === "build" || layout === "session";
  const clashes = draft.plan.exposed.filter(({ name, skill }) => skill.kind !== "agent" && BUNDLED.includes(name));
  for (const { skill } of clashes) {
    const message = `Codex brings a skill named ${skill.id}`;
    if (isOurHome)
      draft.reportOn(skill, "name", "reserved-name", `${message}, so its own skills are turned off in this home.`, {
        severity: "info",
      });
    else
      draft.reportOn(skill, "name", "reserved-name", `${message}, so $${skill.id} calls neither.`, {
        hint: "Rename it, or set `enabled = false` under [skills.bundled] in config.toml.",
      });
  }
  // With hooks, an install looks up whether the project is trusted.
  if (layout === "project" && !hasHooks)
    draft.plan.advice.push("Codex reads a project's servers and subagents only once you trust the project.");
  if (!isOurHome) {
    draft.plan.advice.push(
      "Codex shows the model no descriptions unless config.toml has `omit_skill_descriptions = false` under [features].",
    );
    return;
  }
  set(["features", "omit_skill_descriptions"], false);
  // The terminal client would copy 400 MB into the home, and leave a daemon running.
  set(["features", "daemon_auto_start"], false);
  if (clashes.length > 0 || layout === "session") set(["skills", "bundled", "enabled"], false);
}

const UNTRUSTED = "Until its user trusts the hooks, Codex runs none, so no guard blocks. `codex exec` does not ask.";

/** A session and an install record the trust themselves. It is tied to a path, so no other output can. */
export function reportTrust(draft: Draft): void {
  const { layout } = draft.request;
  if (layout === "build" || layout === "plugin") draft.report("needs-trust", UNTRUSTED);
  if (layout === "plugin")
    draft.plan.advice.push(`${UNTRUSTED} So start \`codex\` after each install or upgrade, and trust them.`);
  if (layout === "project")
    draft.plan.advice.push("Codex's trust in hooks is personal. In each other clone, run `skillc install --yes` once.");
}
