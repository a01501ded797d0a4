import { none } from "../scene";
import { type Decoded, SnapshotDecoder } from "../snapshot/decoder";
import { InputRunT, InputsT, type MemberT, type RosterT, type WelcomeT } from "../wire";
import { InputClock } from "./input_clock";
import { Interpolator } from "./interpolator";

export interface Input {
    buttons: number;
    axes: number[];
}

// All that a welcome starts afresh.
export class Epoch {
    readonly decoder: SnapshotDecoder;
    readonly interpolator = new Interpolator();
    readonly roster = new Map<number, MemberT>();
    private readonly clock = new InputClock();
    private sentTick: number;
    private sentAck = -1;

    constructor(readonly welcome: WelcomeT) {
        this.decoder = new SnapshotDecoder(welcome.epoch);
        this.sentTick = Number(welcome.tick);
    }

    get spectating(): boolean {
        return this.welcome.slot === none;
    }

    onRoster({ left, members }: RosterT): void {
        for (const slot of left) this.roster.delete(slot);
        for (const member of members) this.roster.set(member.slot, member);
    }

    onSnapshot(decoded: Decoded, now: number): void {
        if (decoded.outcome === "dropped") console.warn(`A snapshot is dropped: ${decoded.why}.`);
        if (decoded.outcome !== "fresh") return;
        this.interpolator.add(decoded.scene, decoded.cues, now);
        if (decoded.report) this.clock.onReport(decoded.report);
    }

    // What is due now, if anything. The link loses nothing, so no input is sent twice.
    inputs(now: number, readInput: () => Input): InputsT | undefined {
        const { ackTick, ackBits } = this.decoder;
        const inputs = new InputsT(this.welcome.epoch, 0n, [], [], BigInt(ackTick), ackBits);
        if (this.spectating) {
            if (ackTick === this.sentAck) return undefined;
            this.sentAck = ackTick;
            return inputs;
        }
        const tick = this.clock.dueTick(now, Math.max(ackTick, Number(this.welcome.tick)));
        if (tick <= this.sentTick) return undefined;
        const { buttons, axes } = readInput();
        inputs.newestTick = BigInt(tick);
        inputs.runs = [new InputRunT(Math.min(tick - this.sentTick, 64), buttons)];
        inputs.axes = axes;
        this.sentTick = tick;
        this.clock.onSent(tick, now);
        return inputs;
    }
}
