import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";

const dripMs = 50;

// A TCP relay whose connections can fall silent, as they do when a network goes away, or be narrow.
export class Relay {
    down = false;
    longestQueueBytes = 0;
    private readonly queues = new Map<Socket, Buffer>(); // Towards each browser, once it is narrow.
    private drip: NodeJS.Timeout | undefined;
    private readonly sockets: Socket[] = [];
    private readonly listener = createServer((near) => this.accept(near)).listen(0, "127.0.0.1");
    readonly listening = once(this.listener, "listening");

    constructor(private readonly port: number) {}

    get page(): string {
        return `http://127.0.0.1:${(this.listener.address() as AddressInfo).port}/`;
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

    close(): void {
        clearInterval(this.drip);
        this.listener.close();
        for (const socket of this.sockets) socket.destroy();
    }

    private accept(near: Socket): void {
        const far = connect(this.port, "127.0.0.1");
        const spared = this.drip !== undefined; // A resume's welcome would pass for a backlog.
        for (const [from, to] of [[near, far], [far, near]] as const) {
            let lost = false;
            from.on("data", (bytes) => {
                if ((lost ||= this.down)) return;
                if (!this.drip || spared || to === far) return void to.write(bytes);
                this.queues.set(to, Buffer.concat([this.queues.get(to) ?? Buffer.alloc(0), bytes]));
            });
            from.on("close", () => lost || to.end());
            from.on("error", () => to.destroy());
            this.sockets.push(from.setNoDelay());
        }
    }
}
