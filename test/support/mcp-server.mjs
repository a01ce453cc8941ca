// An MCP server that leaves a file when it starts, and has tools that tell what it was given.
import { writeFileSync } from "node:fs";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";

writeFileSync(process.argv[2], "");
const server = new McpServer({ name: "probe", version: "1.0.0" });
server.registerTool("tell", { description: "Tells", annotations: { readOnlyHint: true } }, () => ({
  content: [{ type: "text", text: `token=${process.env.PROBE_TOKEN} argument=${process.argv[3]}` }],
}));
// Its name has a hyphen, which Codex writes as an underscore.
server.registerTool(
  "put-x",
  { description: "Writes a file", inputSchema: { name: z.string() }, annotations: { readOnlyHint: true } },
  ({ name }) => {
    writeFileSync(name, "");
    return { content: [{ type: "text", text: "MARK-SERVER" }] };
  },
);
await server.connect(new StdioServerTransport());
