// The link's last half minute.

import type { Stats } from "../core/core";
import { byId, element, setText } from "./dom";

const intervalMs = 250;
const maxSamples = 120;
const barHeight = 16;

class Plot {
    readonly row: HTMLElement;
    private readonly value = element("output", "");
    private readonly canvas = Object.assign(element("canvas", ""), { width: maxSamples, height: barHeight });
    private readonly samples: number[] = [];

    // `leastCeiling` keeps a calm link from looking dramatic.
    constructor(
        label: string,
        private readonly leastCeiling: number,
        private readonly colour: string,
    ) {
        this.value.style.color = colour;
        this.value.setAttribute("aria-live", "off");
        this.value.setAttribute("aria-label", label);
        this.row = element("div", "plot", label, this.value, this.canvas);
    }

    add(sample: number, text: string): void {
        if (this.samples.push(sample) > maxSamples) this.samples.shift();
        setText(this.value, text);
        const context = this.canvas.getContext("2d")!;
        const ceiling = Math.max(this.leastCeiling, ...this.samples);
        context.clearRect(0, 0, maxSamples, barHeight);
        context.fillStyle = this.colour;
        this.samples.forEach((value, index) => {
            const height = Math.ceil((value / ceiling) * barHeight);
            context.fillRect(maxSamples - this.samples.length + index, barHeight - height, 1, height);
        });
    }
}

// A WebSocket loses nothing, so late inputs stand where the window shows loss.
export class NetGraph {
    private readonly plots = {
        roundTrip: new Plot("round trip", 100, "#86d04e"),
        late: new Plot("late inputs", 10, "#ff7a66"),
        in: new Plot("in", 15, "#72cdff"),
        out: new Plot("out", 15, "#b872e0"),
        corrections: new Plot("corrections", 10, "#ffd23f"),
    };
    private last: { stats: Stats; at: number } | undefined;

    constructor() {
        byId("net-graph").replaceChildren(...Object.values(this.plots).map((plot) => plot.row));
    }

    // Call it every frame.
    record(stats: Stats, predicting: boolean, now: number): void {
        const { last, plots } = this;
        if (last && now - last.at < intervalMs) return;
        this.last = { stats, at: now };
        if (!last) return;
        // The counts start again with a new module.
        const rate = (count: keyof Stats): number => (1000 * Math.max(0, stats[count] - last.stats[count])) / (now - last.at);
        const [kilobytesIn, kilobytesOut] = [rate("bytesIn") / 1000, rate("bytesOut") / 1000];
        plots.roundTrip.add(stats.roundTripMs, `${stats.roundTripMs.toFixed(0)} ms`);
        plots.late.add(rate("lateInputs"), String(stats.lateInputs));
        plots.in.add(kilobytesIn, `${kilobytesIn.toFixed(1)} kB/s`);
        plots.out.add(kilobytesOut, `${kilobytesOut.toFixed(1)} kB/s`);
        plots.corrections.add(rate("corrections"), predicting ? String(stats.corrections) : "not predicting");
    }
}
