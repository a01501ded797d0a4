// Colyseus: rooms of 16 dots, an input and a schema patch for each client and tick, through the
// buffered and acknowledged inputs that its prediction needs.
// It is driven like the programs in ../peers. Its clients count patches without decoding them.

import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

import { type Client, Protocol, Room, Server } from "@colyseus/core";
import { schema, t } from "@colyseus/schema";
import { InputEncoder } from "@colyseus/schema/input";
import { WebSocketTransport } from "@colyseus/ws-transport";
import WebSocket from "ws";

const [role, clients, host, port, warmup, seconds] = process.argv.slice(2);

const TICK_RATE = 60;
const TICK_MS = 1000 / TICK_RATE;
const CODE_BITS = 0x1f; // Of a message's first byte.

const Steering = schema({ heading: t.float32() });
const Dot = schema({ x: t.float32(), y: t.float32(), heading: t.float32(), frame: t.uint16() });
const Dots = schema({ dots: t.map(Dot) });

class DotRoom extends Room<{
  state: InstanceType<typeof Dots>;
  input: InstanceType<typeof Steering>;
}> {
  override inputs = this.defineInput(Steering);

  override onCreate(): void {
    this.maxClients = 16;
    this.state = new Dots();
    this.patchRate = TICK_MS;
    this.setFixedTimestep(() => this.step(), TICK_RATE);
  }

  override onJoin(client: Client): void {
    this.state.dots.set(client.sessionId, new Dot().assign({ x: 0, y: 0, heading: 0, frame: 0 }));
  }

  private step(): void {
    this.state.dots.forEach((dot, sessionId) => {
      for (const input of this.inputs.get(sessionId)) dot.heading = input.heading;
      dot.x += Math.cos(dot.heading);
      dot.y += Math.sin(dot.heading);
      dot.frame = (dot.frame + 1) & 0xffff;
    });
  }
}

async function serve(): Promise<void> {
  const http = createServer();
  const transport = new WebSocketTransport({ server: http });
  const server = new Server({ transport, greet: false, gracefullyShutdown: false });
  server.define("dots", DotRoom);
  await server.listen(0, host);
  console.log(`Listening on ${host}:${(http.address() as AddressInfo).port}`);
}

interface Reservation {
  processId: string;
  roomId: string;
  sessionId: string;
}

async function join(port: number, onPatch: (bytes: number) => void): Promise<WebSocket> {
  const matchmaker = `http://${host}:${port}/matchmake/joinOrCreate/dots`;
  const headers = { "Content-Type": "application/json" };
  const reply = await fetch(matchmaker, { method: "POST", headers, body: "{}" });
  const { processId, roomId, sessionId } = (await reply.json()) as Reservation;
  const socket = new WebSocket(
    `ws://${host}:${port}/${processId}/${roomId}?sessionId=${sessionId}`,
    { generateMask: (mask: Buffer) => mask.fill(0x5a) },
  );
  await once(socket, "message");
  socket.send(Buffer.from([Protocol.JOIN_ROOM]));
  socket.on("message", (message: Buffer) => {
    if ((message[0] & CODE_BITS) === Protocol.ROOM_STATE_PATCH) onPatch(message.length);
  });
  return socket;
}

// Spreads the inputs over the tick. Those that fall a whole tick behind are left out.
function steer(sockets: WebSocket[]): void {
  const code = Buffer.from([Protocol.ROOM_INPUT_RELIABLE]);
  const encoders = sockets.map(() => new InputEncoder(new Steering()));
  const start = performance.now();
  let next = 0;
  setInterval(() => {
    const due = ((performance.now() - start) / TICK_MS) * sockets.length;
    for (next = Math.max(next, Math.floor(due - sockets.length)); next < due; next++) {
      const client = next % sockets.length;
      encoders[client].instance.heading = client + next / sockets.length / 20;
      sockets[client].send(Buffer.concat([code, encoders[client].encode()]));
    }
  }, 1);
}

async function load(clients: number, port: number, warmup: number, seconds: number): Promise<void> {
  let patches = 0;
  let bytes = 0;
  const count = (size: number): void => {
    patches++;
    bytes += size;
  };
  const sockets: WebSocket[] = [];
  while (sockets.length < clients) sockets.push(await join(port, count));
  steer(sockets);
  await sleep(1000 * warmup);

  console.error(`measuring for ${seconds} s`);
  patches = bytes = 0;
  const [began, cpuBefore] = [performance.now(), process.cpuUsage()];
  await sleep(1000 * seconds);
  const [elapsedMs, cpu] = [performance.now() - began, process.cpuUsage(cpuBefore)];
  const report = {
    clients_connected: clients,
    snapshots_received_ratio: Math.min(1, patches / ((clients * elapsedMs) / TICK_MS)),
    snapshot_bytes_mean: bytes / Math.max(patches, 1),
    generator: { cpu_percent: (cpu.user + cpu.system) / elapsedMs / 10 },
  };
  process.stdout.write(`${JSON.stringify(report)}\n`, () => process.exit(0));
}

await (role === "serve" ? serve() : load(+clients, +port, +warmup, +seconds));
