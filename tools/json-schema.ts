// JSON Schemas for editors, made from the schemas that skillc itself checks with.
import * as z from "zod/mini";
import { CONFIG, FIELDS } from "../src/model/schemas.ts";

type Schema = Record<string, unknown>;

function spellingsOf(key: string): string[] {
  return [key, ...["-", "_"].map((separator) => key.replace(/[A-Z]/g, (letter) => separator + letter.toLowerCase()))];
}

/** Zod describes the values that come out. Authors may also write a list as text, a text as a number, and a key in three ways. */
function widen({ jsonSchema: schema }: { jsonSchema: Schema }): void {
  if (schema.type === "array" && String((schema.items as Schema | undefined)?.type).startsWith("string"))
    schema.type = ["array", "string"];
  else if (schema.type === "string" && !schema.enum) schema.type = ["string", "number"];
  if (!schema.properties) return;
  schema.properties = Object.fromEntries(
    Object.entries(schema.properties).flatMap(([key, value]) => spellingsOf(key).map((spelling) => [spelling, value])),
  );
  schema.required = (schema.required as string[] | undefined)?.filter((key) => key === "name" || key === "steps");
  if ("email" in (schema.properties as Schema) || "options" in (schema.properties as Schema))
    schema.type = ["object", "string"];
}

function toSchema(title: string, schema: z.ZodMiniType): Schema {
  return { title, ...z.toJSONSchema(schema, { target: "draft-7", unrepresentable: "any", override: widen }) };
}

export function jsonSchemas(): Record<string, Schema> {
  return {
    config: toSchema("skillc.yaml", z.strictObject(CONFIG)),
    frontmatter: toSchema("The header of a skill", z.partial(z.looseObject(FIELDS))),
  };
}
