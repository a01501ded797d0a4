// The replay's buttons and keys.

import { recall, remember } from "../page/visit";
import { none } from "../scene";
import { byId, setText, show } from "../view/dom";
import { textOf } from "../wire";
import { type Link, writeLink } from "./link";
import { Playback } from "./playback";
import type { Reel } from "./reel";
import type { Screen } from "./screen";
import type { ReplayIndex } from "./shelf";
import { clockText, type Timeline } from "./timeline";

const speeds = [0.1, 0.25, 0.5, 1, 2, 4, 8];
const skipTicks = 300;

export class Viewer {
    private readonly playback: Playback;
    private readonly scrubber = byId<HTMLInputElement>("scrubber");
    private readonly speed = byId<HTMLSelectElement>("speed");
    private readonly player = byId<HTMLSelectElement>("player");
    private readonly reveal = byId<HTMLInputElement>("reveal");
    private dragging = false;
    private resumeAfterDrag = false;
    private silent: boolean | undefined;

    constructor(
        private readonly link: Link,
        private readonly sharedPage: URL,
        index: ReplayIndex,
        private readonly timeline: Timeline,
        private readonly reel: Reel,
        private readonly screen: Screen,
        onFailure: (error: unknown) => void,
    ) {
        this.playback = new Playback(timeline, reel, screen, { onFrame: () => this.update(), onFailure });
        this.playback.playing = link.tick === undefined && link.speed > 0;
        this.playback.loop = link.loop;
        this.playback.seek(timeline.placeOf(link.tick ?? 0));

        this.scrubber.max = String(timeline.last);
        this.speed.append(...speeds.map((speed) => new Option(`${speed}×`, String(speed))));
        this.setSpeed(link.speed > 0 ? speeds.filter((speed) => speed < link.speed).length : speeds.indexOf(1));
        this.reveal.checked = link.reveal;
        byId("following").hidden = !index.open;
        byId("revealing").hidden = !index.open || !index.hides;
        byId("limited").hidden = index.open;
        byId("sound").ariaPressed = String(recall("localStorage", "muted") !== "true");
        this.listen();
        for (const id of ["transport", "aside"]) byId<HTMLFieldSetElement>(id).disabled = false;
    }

    private listen(): void {
        const { playback } = this;
        byId("toggle").onclick = byId("world").onclick = () => playback.toggle();
        byId("back").onclick = () => playback.step(-1);
        byId("forward").onclick = () => playback.step(1);
        byId("share").onclick = () => void this.share();
        byId("sound").onclick = () => {
            const muted = byId("sound").ariaPressed === "true";
            byId("sound").ariaPressed = String(!muted);
            remember("localStorage", "muted", String(muted));
        };
        this.speed.onchange = () => this.setSpeed(this.speed.selectedIndex);
        this.player.onchange = () => this.follow(Number(this.player.value));
        this.reveal.onchange = () => this.follow(this.reel.sight.player);
        this.scrubber.oninput = () => playback.seek(this.scrubber.valueAsNumber);
        this.scrubber.onpointerdown = () => {
            [this.dragging, this.resumeAfterDrag] = [true, playback.playing];
            playback.step(0);
        };
        for (const type of ["pointerup", "pointercancel"]) {
            addEventListener(type, () => {
                if (this.dragging) playback.playing = this.resumeAfterDrag;
                this.dragging = false;
            });
        }
        addEventListener("keydown", (event) => this.onKey(event));
    }

    private onKey(event: KeyboardEvent): void {
        const { playback } = this;
        const actions: Record<string, () => void> = {
            " ": () => playback.toggle(),
            arrowleft: () => playback.seek(Math.floor(playback.place) - skipTicks),
            arrowright: () => playback.seek(Math.floor(playback.place) + skipTicks),
            home: () => playback.seek(0),
            end: () => playback.seek(Infinity),
            ",": () => playback.step(-1),
            ".": () => playback.step(1),
            "-": () => this.setSpeed(this.speed.selectedIndex - 1),
            "+": () => this.setSpeed(this.speed.selectedIndex + 1),
            "=": () => this.setSpeed(this.speed.selectedIndex + 1),
            f: () => this.followNext(),
            m: () => byId("sound").click(),
        };
        const action = actions[event.key.toLowerCase()];
        // A control keeps the keys that it has a use for.
        const owners = event.key === " " ? "button, select, summary, #reveal, #link" : event.key.length > 1 ? "select, #link" : "#link";
        if (!action || event.ctrlKey || event.metaKey || event.altKey || (event.target as Element).matches(owners)) return;
        event.preventDefault();
        action();
    }

    private setSpeed(index: number): void {
        this.speed.selectedIndex = Math.max(0, Math.min(index, speeds.length - 1));
        this.playback.speed = speeds[this.speed.selectedIndex]!;
    }

    private follow(player: number): void {
        this.reel.sight = { player, reveal: this.reveal.checked };
    }

    private followNext(): void {
        const { options, selectedIndex } = this.player;
        if (byId("following").hidden || options.length === 0) return;
        this.player.selectedIndex = (selectedIndex + 1) % options.length;
        this.follow(Number(this.player.value));
    }

    private async share(): Promise<void> {
        const { playback, reel } = this;
        playback.step(0);
        history.replaceState(null, "", writeLink({ ...this.link, ...reel.sight, tick: this.timeline.tickAt(playback.place), speed: playback.speed }));
        const field = byId<HTMLInputElement>("link");
        [field.value, field.hidden] = [new URL(`replay.html${location.hash}`, this.sharedPage).href, false];
        field.select();
        // Of the ways to copy, only this one works on plain HTTP.
        setText(byId("shared"), document.execCommand("copy") ? "The link is copied." : "Copy this link.");
        byId("share").focus();
        if ("share" in navigator && matchMedia("(pointer: coarse)").matches) {
            await navigator.share({ title: document.title, url: field.value }).catch(() => undefined);
        }
    }

    private update(): void {
        const { playing, place, shown } = this.playback;
        byId("toggle").ariaLabel = playing ? "Pause" : "Play";
        const silent = !playing || byId("sound").ariaPressed === "false";
        if (silent !== this.silent) this.screen.speaker.muted = this.silent = silent;
        const time = `${clockText(place + 1)} / ${clockText(this.timeline.last + 1)}`;
        setText(byId("time"), time);
        if (!this.dragging) this.scrubber.valueAsNumber = Math.floor(place);
        this.scrubber.ariaValueText = time.replace("/", "of");
        if (!shown) return;

        setText(byId("tick"), `tick ${shown.tick}`);
        const players = shown.roster.map(({ slot, name, team, bot }) => {
            const notes = [textOf(team), bot ? "bot" : ""].filter(Boolean).join(", ");
            return { slot, label: notes ? `${textOf(name)} (${notes})` : textOf(name) };
        });
        const { player } = this.reel.sight;
        const watched = players.some(({ slot }) => slot === player) ? player : (players[0]?.slot ?? none);
        show(this.player, players, () => players.map(({ slot, label }) => new Option(label, String(slot))));
        if (this.player.value !== String(watched)) this.player.value = String(watched);
    }
}
