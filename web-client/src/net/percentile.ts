// A percentile of the newest samples: steadier than their extreme, and quick to forget a stall.
export class RecentPercentile {
    value: number | undefined;
    private readonly samples: number[] = [];

    constructor(
        private readonly share: number,
        private readonly count: number,
    ) {}

    add(sample: number): void {
        if (this.samples.push(sample) > this.count) this.samples.shift();
        const sorted = [...this.samples].sort((a, b) => a - b);
        this.value = sorted[Math.floor(this.share * (sorted.length - 1))];
    }
}
