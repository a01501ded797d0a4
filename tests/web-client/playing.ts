import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { playsOn, scenario, seesWalking } from "./scenario";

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
}
