// The page in a headless browser, against real servers and a native client.

import { joining } from "./joining";
import { playing } from "./playing";
import { predicting } from "./predicting";
import { resuming } from "./resuming";
import { browser } from "./scenario";

for (const suite of [joining, playing, predicting, resuming]) await suite();
await browser.close();
