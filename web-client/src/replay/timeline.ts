// A replay's steps in a row. Ticks that were held or lost have no place on it.

// The steps after the tick `from`, up to the tick `to`.
export interface Stretch {
    from: number;
    to: number;
}

export class Timeline {
    readonly last: number; // Places count from 0.

    constructor(private readonly stretches: Stretch[]) {
        this.last = stretches.reduce((sum, { from, to }) => sum + to - from, -1);
    }

    tickAt(place: number): number {
        let left = Math.floor(Math.max(place, 0));
        for (const { from, to } of this.stretches) {
            if (left < to - from) return from + 1 + left;
            left -= to - from;
        }
        return this.stretches.at(-1)!.to;
    }

    // Of that tick, or of the nearest one after it.
    placeOf(tick: number): number {
        const before = this.stretches.reduce((sum, { from, to }) => sum + Math.max(0, Math.min(tick - 1, to) - from), 0);
        return Math.min(before, this.last);
    }

    // Each stretch is cut into pieces of `length`. This gives the one that has `tick`.
    pieceWith(tick: number, length: number): Stretch {
        const stretch = this.stretches.find(({ to }) => tick <= to)!;
        const from = tick - 1 - ((tick - 1 - stretch.from) % length);
        return { from, to: Math.min(from + length, stretch.to) };
    }
}

// 1:30, or 1:02:03.
export function clockText(ticks: number): string {
    const seconds = Math.floor(ticks / 60);
    const twoDigits = (value: number): string => String(value % 60).padStart(2, "0");
    const minutes = Math.floor(seconds / 60);
    return `${minutes < 60 ? minutes : `${Math.floor(minutes / 60)}:${twoDigits(minutes)}`}:${twoDigits(seconds)}`;
}
