// Makes films. Where it may, the browser re-simulates with the game's module, whose side of the calls
// is client/wasm/page_replay.cpp.

import { importsOf } from "../core/imports";
import { fetchIndex, fetchModule } from "../core/modules";
import type { View } from "../core/sodium";
import type { ReplayIndex, Shelf } from "./shelf";
import type { Stretch, Timeline } from "./timeline";

const maxKeptClips = 64;

export interface Sight {
    player: number;
    reveal: boolean;
}

export interface Projector {
    readonly filmTicks: number;
    film(piece: Stretch, sight: Sight): Promise<Uint8Array>;
    stage(tick: number): Promise<Uint8Array>;
    expect(tick: number): void; // It will soon be asked for.
}

class ServerProjector implements Projector {
    constructor(
        private readonly shelf: Shelf,
        readonly filmTicks: number,
    ) {}

    film({ from }: Stretch, { player, reveal }: Sight): Promise<Uint8Array> {
        return this.shelf.piece("film", { from, player, reveal: Number(reveal) });
    }

    stage(tick: number): Promise<Uint8Array> {
        return this.shelf.piece("stage", { from: tick - 1 });
    }

    expect(): void {}
}

interface Exports {
    memory: WebAssembly.Memory;
    _initialize(): void;
    replay_buffer(size: number): number;
    replay_open(): number;
    replay_read_film(from: number, to: number, player: number, reveal: number): void;
    replay_read_stage(from: number): void;
}

class ModuleProjector implements Projector {
    readonly filmTicks = 20; // Short enough to be made between two frames. It divides a clip's length.
    private exports!: Exports;
    private reply: Uint8Array = new Uint8Array();
    private readonly view: View = (address, size) => new Uint8Array(this.exports.memory.buffer, address, Number(size));
    private readonly clips = new Map<number, Promise<Uint8Array>>();
    private openClip: Uint8Array | undefined;

    constructor(
        private readonly shelf: Shelf,
        private readonly timeline: Timeline,
        private readonly clipTicks: number,
    ) {}

    // False if the module lacks the rules.
    async start(module: WebAssembly.Module, tick: number): Promise<boolean> {
        const keepReply = (bytes: number, size: number): void => void (this.reply = this.view(bytes, size).slice());
        const imports = importsOf(module, this.view, { page_reply: keepReply });
        this.exports = (await WebAssembly.instantiate(module, imports)).exports as unknown as Exports;
        this.exports._initialize();
        return this.open(await this.clipWith(tick));
    }

    film({ from, to }: Stretch, { player, reveal }: Sight): Promise<Uint8Array> {
        return this.read(to, () => this.exports.replay_read_film(from, to, player, Number(reveal)));
    }

    stage(tick: number): Promise<Uint8Array> {
        return this.read(tick, () => this.exports.replay_read_stage(tick - 1));
    }

    expect(tick: number): void {
        void this.clipWith(tick);
    }

    private async read(tick: number, call: () => void): Promise<Uint8Array> {
        const clip = await this.clipWith(tick);
        try {
            this.open(clip);
            call();
        } catch (cause) {
            throw new Error("The game has failed in this browser, or has not given what was recorded.", { cause });
        }
        return this.reply;
    }

    private open(clip: Uint8Array): boolean {
        if (clip === this.openClip) return true;
        this.openClip = clip;
        this.view(this.exports.replay_buffer(clip.length), clip.length).set(clip);
        return this.exports.replay_open() !== 0;
    }

    private clipWith(tick: number): Promise<Uint8Array> {
        const { from } = this.timeline.pieceWith(tick, this.clipTicks);
        let clip = this.clips.get(from);
        if (!clip) {
            clip = this.shelf.piece("clip", { from });
            clip.catch(() => undefined); // Whoever comes to need it hears of that.
            this.clips.set(from, clip);
            if (this.clips.size > maxKeptClips) this.clips.delete(this.clips.keys().next().value!);
        }
        return clip;
    }
}

// `tick` is the first that will be asked for.
export async function chooseProjector(page: URL, shelf: Shelf, index: ReplayIndex, timeline: Timeline, tick: number): Promise<Projector> {
    const path = index.open ? (await fetchIndex(page)).game : undefined;
    if (path !== undefined) {
        const projector = new ModuleProjector(shelf, timeline, index.clipTicks);
        projector.expect(tick);
        if (await projector.start(await fetchModule(page, path), tick)) return projector;
    }
    return new ServerProjector(shelf, index.filmTicks);
}
