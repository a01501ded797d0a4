import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";

const dripMs = 50;
// The browsers are told that this is loopback. A page from there is no secure context.
export const relayHost = "game.test";

// A TCP relay whose connections can fall silent, as they do when a network goes away, or be narrow
// or slow.
export class Relay {
    down = false;
    longestQueueBytes = 0;
    private readonly uploads: Buffer[][] = []; // For each connection.
    private readonly queues = new Map<Socket, Buffer>(); // Towards each browser, once it is narrow.
    private drip: NodeJS.Timeout | undefined;
    private readonly sockets: Socket[] = [];
    private readonly listener = createServer((near) => this.accept(near)).listen(0, "127.0.0.1");
    readonly listening = once(this.listener, "listening");

    // `delayMs` is for each way.
    constructor(
        private readonly port: number,
        private readonly delayMs: number,
    ) {}

    get page(): string {
        return `http://${relayHost}:${(this.listener.address() as AddressInfo).port}/`;
    }

    // Like a proxy, it goes on taking all that the server writes.
    narrowTo(bytesPerSecond: number): void {
        const bytes = (bytesPerSecond * dripMs) / 1000;
        this.drip = setInterval(() => {
            for (const [socket, queue] of this.queues) {
                this.longestQueueBytes = Math.max(this.longestQueueBytes, queue.length);
                socket.write(queue.subarray(0, bytes));
                this.queues.set(socket, queue.subarray(bytes));
            }
        }, dripMs);
    }

    // Whether a browser has sent this text readably. A WebSocket's mask repeats every four bytes,
    // and so drops out of the difference between bytes that are four apart.
    hasOverheard(text: string): boolean {
        const unmasked = (bytes: Buffer): Buffer => Buffer.from(bytes.subarray(4).map((byte, index) => byte ^ bytes[index]!));
        return this.uploads.some((chunks) => unmasked(Buffer.concat(chunks)).includes(unmasked(Buffer.from(text))));
    }

    close(): void {
        clearInterval(this.drip);
        this.listener.close();
        for (const socket of this.sockets) socket.destroy();
    }

    private accept(near: Socket): void {
        const far = connect(this.port, "127.0.0.1");
        const spared = this.drip !== undefined; // A resume's welcome would pass for a backlog.
        const upload: Buffer[] = [];
        this.uploads.push(upload);
        near.on("data", (bytes) => upload.push(bytes));
        for (const [from, to] of [[near, far], [far, near]] as const) {
            let lost = false;
            from.on("data", (bytes) => {
                if ((lost ||= this.down)) return;
                if (!this.drip || spared || to === far) return void setTimeout(() => to.write(bytes), this.delayMs);
                this.queues.set(to, Buffer.concat([this.queues.get(to) ?? Buffer.alloc(0), bytes]));
            });
            from.on("close", () => lost || setTimeout(() => to.end(), this.delayMs));
            from.on("error", () => to.destroy());
            this.sockets.push(from.setNoDelay());
        }
    }
}
