// Colyseus: rooms of 16 dots, an 8-byte input and a schema patch for each client and tick.
// It is driven like the programs in ../peers. Its clients count patches without decoding them.

import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";

import { type Client, Protocol, Room, Server } from "@colyseus/core";
import { schema } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";
import WebSocket from "ws";

const HOST = "127.0.0.1";
const TICK_MS = 1000 / 60;
const STEERING = 0; // The message type of an input: a tick, then a heading.

const Dot = schema({ x: "float32", y: "float32", heading: "float32", frame: "uint16" });
const Dots = schema({ dots: { map: Dot } });
type DotClient = Client<InstanceType<typeof Dot>>;

class DotRoom extends Room<InstanceType<typeof Dots>> {
  override onCreate(): void {
    this.maxClients = 16;
    this.state = new Dots();
    this.patchRate = TICK_MS;
    this.onMessage(STEERING, (client: DotClient, input: Buffer) => {
      client.userData!.heading = input.readFloatLE(4);
    });
    this.setSimulationInterval(() => this.step(), TICK_MS);
  }

  override onJoin(client: DotClient): void {
    client.userData = new Dot().assign({ x: 0, y: 0, heading: 0, frame: 0 });
    this.state.dots.set(client.sessionId, client.userData);
  }

  private step(): void {
    this.state.dots.forEach((dot) => {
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
  await server.listen(0, HOST);
  console.log(`Listening on ${HOST}:${(http.address() as AddressInfo).port}`);
}

interface Reservation {
  room: { processId: string; roomId: string };
  sessionId: string;
}

async function join(port: number, onPatch: (bytes: number) => void): Promise<WebSocket> {
  const matchmaker = `http://${HOST}:${port}/matchmake/joinOrCreate/dots`;
  const reply = await fetch(matchmaker, { method: "POST", body: "{}" });
  const { room, sessionId } = (await reply.json()) as Reservation;
  const socket = new WebSocket(
    `ws://${HOST}:${port}/${room.processId}/${room.roomId}?sessionId=${sessionId}`,
    { generateMask: (mask: Buffer) => mask.fill(0x5a) },
  );
  await once(socket, "message");
  socket.send(Buffer.from([Protocol.JOIN_ROOM]));
  socket.on("message", (message: Buffer) => {
    if (message[0] === Protocol.ROOM_STATE_PATCH) onPatch(message.length);
  });
  return socket;
}

// Spreads the inputs over the tick. Those that fall a whole tick behind are left out.
function steer(sockets: WebSocket[]): void {
  const start = performance.now();
  let next = 0;
  setInterval(() => {
    const due = ((performance.now() - start) / TICK_MS) * sockets.length;
    for (next = Math.max(next, Math.floor(due - sockets.length)); next < due; next++) {
      const client = next % sockets.length;
      const input = Buffer.allocUnsafe(10).fill(0);
      input.set([Protocol.ROOM_DATA_BYTES, STEERING]);
      input.writeFloatLE(client + next / sockets.length / 20, 6);
      sockets[client].send(input);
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

const [role, ...words] = process.argv.slice(2);
const [clients, port, warmup, seconds] = words.map(Number);
await (role === "serve" ? serve() : load(clients, port, warmup, seconds));
