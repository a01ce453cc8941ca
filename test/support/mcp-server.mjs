// An MCP server that leaves a file when it starts, and has one tool that tells what it was given.
import { writeFileSync } from "node:fs";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";

writeFileSync(process.argv[2], "");
const server = new McpServer({ name: "probe", version: "1.0.0" });
server.registerTool("tell", { description: "Tells", annotations: { readOnlyHint: true } }, () => ({
  content: [{ type: "text", text: `token=${process.env.PROBE_TOKEN} argument=${process.argv[3]}` }],
}));
await server.connect(new StdioServerTransport());
