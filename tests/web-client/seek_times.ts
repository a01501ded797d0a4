// Measures seeks in an hour's match of 16 bots, in Chromium: from moving the slider until that tick is drawn.

import { execFileSync } from "node:child_process";
import { build } from "./programs";
import { launchBrowser, Rig, screens } from "./rig";

const seeks = 100;

async function timeSeek(share: number): Promise<number> {
    const scrubber = document.querySelector<HTMLInputElement>("#scrubber")!;
    const place = Math.floor(share * Number(scrubber.max));
    const started = performance.now();
    scrubber.valueAsNumber = place;
    scrubber.dispatchEvent(new Event("input"));
    while (document.querySelector("#tick")!.textContent !== `tick ${place + 1}`) await new Promise(requestAnimationFrame);
    return performance.now() - started;
}

const browser = await launchBrowser("chromium");
const rig = new Rig(browser);
try {
    for (const level of ["arena", "ship", "outpost"]) {
        const file = `${rig.folder()}/hour.tlr`;
        execFileSync(`${build}/tests/bin/tickline-test-hour`, [`${build}/share/tickline/levels/${level}.toml`, file]);
        const tab = await rig.open(`${await rig.showRecording(file)}&tick=1`, { screen: screens.desktop });
        await tab.shows("#tick", "tick");
        const times: number[] = [];
        // The golden ratio spreads them evenly, and each far from the last.
        for (let n = 1; n <= seeks; ++n) times.push(await tab.page.evaluate(timeSeek, (n * 0.6180339887) % 1));
        times.sort((a, b) => a - b);
        console.log(`${level}: median ${times[seeks / 2]!.toFixed(0)} ms, at worst ${times.at(-1)!.toFixed(0)} ms`);
    }
} finally {
    await rig.close();
    await browser.close();
}
