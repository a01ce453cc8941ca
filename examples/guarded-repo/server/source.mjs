import { spawnSync } from "node:child_process";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";

const server = new McpServer({ name: "todos", version: "1.0.0" });

server.registerTool(
  "find",
  { description: "Lists the TODO and FIXME comments of the project", annotations: { readOnlyHint: true } },
  () => {
    const search = ["grep", "--no-index", "--exclude-standard", "-nIwE", "TODO|FIXME"];
    const { stdout, stderr } = spawnSync("git", search, { encoding: "utf8" });
    return { content: [{ type: "text", text: stdout || stderr || "There are none." }] };
  },
);

await server.connect(new StdioServerTransport());
