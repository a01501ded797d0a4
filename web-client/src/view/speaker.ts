import { type Cue, entityOfPlayer, none, type Scene } from "../scene";
import type { AssetNameT, StageT } from "../wire";
import { fetchAsset, lookUp, type Manifest } from "./art";

const maxVoices = 16;

// One's own sounds are loudest, and another player's fade with its distance.
function volumeOf(cue: Cue, scene: Scene, { viewWidth, viewHeight }: StageT): number {
    if (cue.player === scene.watched) return 1;
    if (cue.player === none) return 0.7;
    const source = entityOfPlayer(scene, cue.player);
    if (!source) return 0;
    const { x, y } = scene.camera;
    return 0.35 * Math.max(0, 1 - Math.hypot((source.x - x) / viewWidth - 0.5, (source.y - y) / viewHeight - 0.5));
}

export class Speaker {
    private readonly audio = new AudioContext();
    private readonly master = new GainNode(this.audio);
    private readonly clips = new Map<string, Promise<AudioBuffer | undefined>>();
    private sounds: (AudioBuffer | undefined)[] = [];
    private music: AudioBufferSourceNode | undefined;
    private stage: StageT | undefined;
    private voices = 0;

    constructor(private readonly signal: AbortSignal) {
        this.master.connect(this.audio.destination);
        // A browser stays silent until the player has touched the page.
        // It refuses if that touch ends the match, or if there is no device.
        const wake = (): void => void this.audio.resume().catch(() => undefined);
        for (const type of ["keydown", "pointerup"]) addEventListener(type, wake, { signal });
        signal.addEventListener("abort", () => void this.audio.close());
    }

    set muted(muted: boolean) {
        this.master.gain.value = muted ? 0 : 1;
    }

    async setStage(page: URL, stage: StageT, manifest: Manifest): Promise<void> {
        this.stage = stage;
        this.sounds = [];
        const [music, ...sounds] = await Promise.all(
            [stage.music, ...stage.sounds].map((asset) => this.load(page, manifest, asset)),
        );
        if (this.stage !== stage || this.signal.aborted) return;
        this.sounds = sounds;
        if (music === this.music?.buffer) return;
        this.music?.stop();
        this.music = music && this.start(music, Math.min(stage.musicVolume, 1), true);
    }

    play(cue: Cue, scene: Scene): void {
        const clip = this.sounds[cue.sound];
        if (!clip || !this.stage || this.audio.state !== "running") return;
        const volume = volumeOf(cue, scene, this.stage);
        if (volume <= 0 || (this.voices >= maxVoices && volume < 1)) return;
        ++this.voices;
        this.start(clip, volume, false).onended = () => --this.voices;
    }

    private start(buffer: AudioBuffer, gain: number, loop: boolean): AudioBufferSourceNode {
        const source = new AudioBufferSourceNode(this.audio, { buffer, loop });
        source.connect(new GainNode(this.audio, { gain })).connect(this.master);
        source.start();
        return source;
    }

    // A sound that cannot be had is silent.
    private async load(page: URL, manifest: Manifest, asset: AssetNameT | null): Promise<AudioBuffer | undefined> {
        const file = lookUp(manifest.sounds, asset)?.file;
        if (file === undefined) return undefined;
        if (!this.clips.has(file)) {
            const clip = fetchAsset(page, file).then(async (reply) => this.audio.decodeAudioData(await reply.arrayBuffer()));
            this.clips.set(file, clip.catch(() => void this.clips.delete(file)));
        }
        return this.clips.get(file);
    }
}
