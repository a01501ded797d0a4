import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { reactionTo } from "./probes";
import { build, eventually } from "./programs";
import type { Rig, Server } from "./rig";
import { playsOn, scenario } from "./scenario";
import type { Tab } from "./tab";

const roundTripMs = 150;
const presses = 4;
const games = [
    { level: "arena", keys: ["ArrowRight", "ArrowLeft"] },
    { level: "ship", keys: ["ArrowDown", "ArrowUp"] },
];
const stock = `${build}/bin/tickline`;
const next = [`${build}/tests/bin/tickline-test-next`, `${build}/tests/bin/next.wasm.gz`] as const;

async function aloneAndFarAway(rig: Rig, server: Server): Promise<Tab> {
    const tab = await rig.open(`${(await rig.relay(server, roundTripMs / 2)).page}#play&name=Ada`);
    await tab.inRoom(["Ada"]);
    await tab.page.keyboard.press("F3");
    await eventually("the net graph shows the delay", async () => parseFloat(await tab.plotted("round trip")) >= roundTripMs - 5);
    return tab;
}

// For each of some presses, whether it showed in the next frame. A frame that a busy machine holds
// back for a whole round trip proves nothing, and does not count.
async function reactions(tab: Tab, keys: string[]): Promise<boolean[]> {
    const shown: boolean[] = [];
    let tries = 0;
    await eventually("enough keys have been pressed", async () => {
        const reaction = await tab.page.evaluate(reactionTo, keys[tries++ % keys.length]!);
        if (reaction && reaction.afterMs < roundTripMs) shown.push(reaction.shown);
        return shown.length === presses;
    });
    return shown;
}

export async function predicting(): Promise<void> {
    for (const { level, keys } of games) {
        await scenario(`on ${level}, a key shows in the next frame and nothing is corrected`, async (rig) => {
            const tab = await aloneAndFarAway(rig, await rig.serve(["--level", level]));
            await tab.predicts();
            // A busy machine makes inputs late, which has to be corrected. So one clean run will do.
            let seen = "";
            await eventually("every key of a run shows at once, with no correction", async () => {
                const before = await tab.plotted("corrections");
                const shown = await reactions(tab, keys);
                const after = await tab.plotted("corrections");
                seen += `${String(shown)} with ${before} to ${after} corrections. `;
                return shown.every(Boolean) && after === before;
            }, () => seen);
            console.log(seen);
        });

        await scenario(`on ${level} without a module, the page says so and no key shows at once`, async (rig) => {
            const flags = ["--level", `${build}/share/tickline/levels/${level}.toml`];
            const tab = await aloneAndFarAway(rig, await rig.serve(flags, undefined, rig.install(stock)));
            await tab.shows("#unpredicted", "Not predicting: the server has no module");
            assert.equal(await tab.plotted("corrections"), "not predicting");
            assert.deepEqual(await reactions(tab, keys), Array(presses).fill(false));
        });
    }

    await scenario("when the game's module traps, the same player plays on unpredicted", async (rig) => {
        const server = await rig.serve(["--level", "ship"], undefined, rig.install(...next));
        const walker = rig.walker(server, "Native");
        const tab = await rig.open(`${server.page}#play&name=Ada`);
        await playsOn(tab, walker);
        await tab.predicts();
        await tab.holding("z", () => tab.shows("#unpredicted", "the game's module has failed"));
        await playsOn(tab, walker, "ArrowLeft");
        assert.match(rig.complaints.shift() ?? "", /module has failed/);
    });

    await scenario("a module that is damaged only turns prediction off", async (rig) => {
        const module = `${rig.folder()}/damaged.wasm.gz`;
        writeFileSync(module, gzipSync("\0asm, and no more"));
        const server = await rig.serve(["--level", "ship"], undefined, rig.install(stock, module));
        const tab = await rig.open(`${server.page}#play&name=Ada`);
        await playsOn(tab, rig.walker(server, "Native"));
        await tab.shows("#unpredicted", "the game's module has failed");
        assert.match(rig.complaints.shift() ?? "", /module has failed/);
    });

    await scenario("after an upgrade the page fetches the new module, for old rules and new", async (rig) => {
        const old = await rig.serve(["--level", "ship"]);
        const walker = rig.walker(old, "Native");
        const tab = await rig.open(`${old.page}#play&name=Ada`);
        await playsOn(tab, walker);
        await old.program.stop("SIGTERM");
        await tab.shows("#notice", "Reconnecting");
        const server = await rig.serve(["--level", "ship"], old, rig.install(...next));
        await tab.inRoom(["Ada", "Native"]);
        const { game } = (await (await fetch(`${server.page}modules.json`)).json()) as { game: string };
        assert.equal(await tab.page.evaluate((url) => performance.getEntriesByName(url).length, server.page + game), 1);

        // The room is still on the old rules, which do not trap.
        await tab.holding("z", () => playsOn(tab, walker, "ArrowLeft"));
        await tab.predicts();
        assert.deepEqual(await tab.texts("#unpredicted"), []);

        await tab.leave();
        await tab.fill("#name-field", "Ada");
        await tab.click("#create-button");
        await tab.click("#start-button");
        await tab.lacks("#gathering");
        await tab.inRoom(["Ada"]);
        await tab.predicts();
    });
}
