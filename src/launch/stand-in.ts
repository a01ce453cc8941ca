// A scripted model on loopback. It shows what a client sends, not how a real model would act on it.
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import type { Protocol, Reply } from "../model/client.ts";

export interface ModelRequest {
  body: Record<string, unknown>;
  headers: IncomingMessage["headers"];
  /** Every string of the body, one after another. */
  text: string;
}

/** Gives the reply to each request. If it throws, the client gets an API error. */
export type Script = (request: ModelRequest, index: number) => Reply | Promise<Reply>;

export interface StandIn {
  url: string;
  requests: ModelRequest[];
  close(): Promise<void>;
}

function stringsOf(value: unknown): string[] {
  return typeof value === "string"
    ? [value]
    : typeof value === "object" && value !== null
      ? Object.values(value).flatMap(stringsOf)
      : [];
}

export async function startStandIn(protocol: Protocol, script: Script = () => "done"): Promise<StandIn> {
  const requests: ModelRequest[] = [];
  const answer = async (request: IncomingMessage, response: ServerResponse): Promise<void> => {
    const { url = "", method, headers } = request;
    let reply = protocol.other?.(url);
    if (method === "POST" && protocol.isTurn(url)) {
      const body = (await json(request)) as Record<string, unknown>;
      const turn = { body, headers, text: stringsOf(body).join("\n") };
      const index = requests.push(turn) - 1;
      reply = protocol.turn(await script(turn, index), index + 1, body);
    }
    response
      .writeHead(reply ? 200 : 404, { "content-type": reply?.type ?? "application/json" })
      .end(reply?.body ?? "{}");
  };
  const server = createServer((request, response) => {
    answer(request, response).catch((error: Error) => {
      const body = JSON.stringify({
        type: "error",
        error: { type: "invalid_request_error", code: 400, message: error.message },
      });
      response.writeHead(400, { "content-type": "application/json" }).end(body);
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    async close() {
      server.closeAllConnections();
      await once(server.close(), "close");
    },
  };
}
