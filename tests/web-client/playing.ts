import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { isSeenMoving, playsOn, scenario, seesWalking } from "./scenario";

export async function playing(): Promise<void> {
    await scenario("behind a narrow link, no backlog builds up", async (rig) => {
        const server = await rig.serve();
        const walker = rig.walker(server, "Native");
        const relay = await rig.relay(server);
        const tab = await rig.open(`${relay.page}#play&name=Ada`);
        await playsOn(tab, walker);

        // Snapshots take over 2,400 bytes a second, so all of them would make a queue of 14,000.
        relay.narrowTo(1000);
        await sleep(10_000);
        await seesWalking(tab, "Native");
        assert.ok(relay.longestQueueBytes > 0 && relay.longestQueueBytes < 7000, `${relay.longestQueueBytes} bytes waited`);
    });

    await scenario("a round ends in results, and the next level follows", async (rig) => {
        const level = `${rig.folder()}/short.toml`;
        writeFileSync(level, 'format_version = 1\n[last_star]\nx = 200\ny = 225\nnext_phase = "levels/lagoon.toml"\n');
        const tab = await rig.open(`${(await rig.serve(["--level", level])).page}#play&name=Ada`);
        await tab.inRoom(["Ada"]);
        await tab.holding("ArrowRight", () => tab.shows("h2", "Results"));
        await tab.holding("F1", () => tab.shows("#headline", "Lagoon"));
        await tab.inRoom(["Ada"]);
        await tab.predicts();
    });

    await scenario("a finger steers the player", async (rig) => {
        const server = await rig.serve();
        const walker = rig.walker(server, "Native");
        const tab = await rig.open(`${server.page}#play&name=Ada`, { hasTouch: true });
        await tab.inRoom(["Ada", "Native"]);
        // Firefox cannot be told that its pointer is coarse.
        if (process.argv[2] === "firefox") await tab.page.$eval("div#touch", (touch) => (touch.style.display = "flex"));
        const { x, y, width, height } = (await (await tab.page.$("#stick"))!.boundingBox())!;
        await isSeenMoving("Ada", walker, 1, () => tab.page.touchscreen.touchStart(x + 0.9 * width, y + height / 2));
    });
}
