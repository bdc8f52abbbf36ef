import type { Pack } from "iori-prompt";

declare const pack: Pack;
export default pack;
