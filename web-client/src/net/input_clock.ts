import { tickMs } from "../scene";
import type { InputReport } from "../snapshot/state";
import { RecentPercentile } from "./percentile";

const marginMs = 6; // A browser's timers are good to about 4 ms.
const maxLeadTicks = 60; // The server holds 64.

// Says which tick's input has to leave now to reach the server just before its step.
export class InputClock {
    private readonly sentAt = new Map<number, number>();
    // The last local time at which the input for tick 0 could have left.
    private readonly origin = new RecentPercentile(0.05, 120);

    dueTick(now: number, newestSnapshot: number): number {
        const next = newestSnapshot + 1;
        if (this.origin.value === undefined) return next;
        const due = Math.floor((now + marginMs - this.origin.value) / tickMs);
        return Math.max(newestSnapshot, Math.min(due, next + maxLeadTicks));
    }

    onSent(tick: number, now: number): void {
        this.sentAt.set(tick, now);
        for (const old of this.sentAt.keys()) if (old < tick - 2 * maxLeadTicks) this.sentAt.delete(old);
    }

    onReport({ tick, leadMs }: InputReport): void {
        const sent = this.sentAt.get(tick);
        if (sent === undefined) return;
        this.sentAt.delete(tick);
        this.origin.add(sent + leadMs - tick * tickMs);
    }
}
