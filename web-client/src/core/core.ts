// The C++ client, in an instance of its own. client/wasm/page_client.cpp is the other side. Any
// call throws if the module traps, and the instance is then of no more use.

import { type Frame, frameFrom } from "../scene";
import * as wire from "../wire";
import { sodiumImports, type View } from "./sodium";

export const State = { connecting: 0, joined: 1, reconnecting: 2, closed: 3 } as const;

export interface Input {
    buttons: number;
    axes: number[];
}

// All but the round trip count up from the start.
export interface Stats {
    roundTripMs: number;
    lateInputs: number;
    bytesIn: number;
    bytesOut: number;
    corrections: number;
}

// Called from inside the module, so neither may call it.
export interface Network {
    send(datagram: Uint8Array): void;
    turn(webUrl: string, udpAddress: string, toHolder: boolean): void;
}

interface Exports {
    memory: WebAssembly.Memory;
    _initialize(): void;
    client_buffer(size: number): number;
    client_start(joinSize: number): void;
    client_receive(now: number): void;
    client_update(now: number): void;
    client_hold(buttons: number, ...axes: number[]): void;
    client_watch(slot: number): void;
    client_request(): void;
    client_leave(now: number): void;
    client_state(): number;
    client_welcomes(): number;
    client_predicting(): number;
    client_gathering(): number;
    client_starts_in(): number;
    client_read_ending(): void;
    client_read_welcome(): void;
    client_read_room(): void;
    client_read_frame(now: number): void;
    client_read_stats(): void;
}

const wasiBadDescriptor = 8;

// A module has no files, so what a game prints is lost. Any other call that it makes ends it.
function fallbackFor({ module, name }: WebAssembly.ModuleImportDescriptor): () => number {
    if (name.startsWith("fd_")) return () => wasiBadDescriptor;
    return () => {
        throw new Error(name.startsWith("__cxa_") ? "The module threw an exception." : `The module called ${module}.${name}.`);
    };
}

export class Core {
    private exports!: Exports;
    private readonly replies: Uint8Array[] = [];
    private readonly view: View = (address, size) => new Uint8Array(this.exports.memory.buffer, address, Number(size));

    private constructor() {}

    // `server` is the HOST:PORT that the client's messages name.
    static async start(module: WebAssembly.Module, join: wire.JoinT, server: string, network: Network): Promise<Core> {
        const core = new Core();
        core.exports = (await WebAssembly.instantiate(module, core.importsOf(module, network))).exports as unknown as Exports;
        core.exports._initialize();
        const message = wire.encodeMessage(wire.Body.Join, join);
        core.give(Uint8Array.from([...message, ...new TextEncoder().encode(server)]));
        core.exports.client_start(message.length);
        return core;
    }

    receive(datagram: Uint8Array, now: number): void {
        this.give(datagram);
        this.exports.client_receive(now);
    }

    update({ buttons, axes }: Input, now: number): void {
        this.exports.client_hold(buttons, ...axes);
        this.exports.client_update(now);
    }

    watch(slot: number): void {
        this.exports.client_watch(slot);
    }

    // A Command, a Chat or a PartyRequest.
    request(message: Uint8Array): void {
        this.give(message);
        this.exports.client_request();
    }

    leave(now: number): void {
        this.exports.client_leave(now);
    }

    get state(): number {
        return this.exports.client_state();
    }

    get welcomes(): number {
        return this.exports.client_welcomes();
    }

    get predicting(): boolean {
        return this.exports.client_predicting() !== 0;
    }

    get gathering(): boolean {
        return this.exports.client_gathering() !== 0;
    }

    // In seconds, as of the last frame.
    get startsIn(): number {
        return this.exports.client_starts_in();
    }

    ending(): wire.CloseT {
        this.exports.client_read_ending();
        return this.takeMessage() as wire.CloseT;
    }

    welcome(): wire.WelcomeT {
        this.exports.client_read_welcome();
        return this.takeMessage() as wire.WelcomeT;
    }

    roomChanges(): wire.MessageBody[] {
        this.exports.client_read_room();
        return this.replies.splice(0).map(wire.decodeMessage);
    }

    frame(now: number): Frame | undefined {
        this.exports.client_read_frame(now);
        const picture = this.takeMessage() as wire.FullSnapshotT | undefined;
        return picture && frameFrom(picture);
    }

    stats(): Stats {
        this.exports.client_read_stats();
        const [roundTripMs = 0, lateInputs = 0, bytesIn = 0, bytesOut = 0, corrections = 0] = new Float64Array(this.replies.pop()!.buffer);
        return { roundTripMs, lateInputs, bytesIn, bytesOut, corrections };
    }

    private give(bytes: Uint8Array): void {
        this.view(this.exports.client_buffer(bytes.length), bytes.length).set(bytes);
    }

    private takeMessage(): wire.MessageBody | undefined {
        const reply = this.replies.pop();
        return reply && wire.decodeMessage(reply);
    }

    private importsOf(module: WebAssembly.Module, network: Network): WebAssembly.Imports {
        const text = (address: number, size: number): string => new TextDecoder().decode(this.view(address, size));
        const imports: WebAssembly.Imports = {
            env: {
                ...sodiumImports(this.view),
                page_send: (bytes: number, size: number) => network.send(this.view(bytes, size)),
                page_turn: (url: number, urlSize: number, server: number, size: number, toHolder: number) =>
                    network.turn(text(url, urlSize), text(server, size), toHolder !== 0),
                page_reply: (bytes: number, size: number) => void this.replies.push(this.view(bytes, size).slice()),
            },
            wasi_snapshot_preview1: {
                environ_sizes_get: (count: number, size: number) => {
                    for (const out of [count, size]) this.view(out, 4).fill(0);
                    return 0;
                },
            },
        };
        for (const wanted of WebAssembly.Module.imports(module)) {
            (imports[wanted.module] ??= {})[wanted.name] ??= fallbackFor(wanted);
        }
        return imports;
    }
}
