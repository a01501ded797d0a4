import { none } from "../scene";

// A delta that cannot be applied. It is dropped, and the server soon builds on something else.
export class BadDelta extends Error {}

// The notation of docs/snapshots.md. It multiplies, because shifts stop at 32 bits.
export class BitReader {
    private position = 0;

    constructor(private readonly bytes: Uint8Array) {}

    flag(): boolean {
        const byte = this.bytes[this.position >> 3];
        if (byte === undefined) throw new BadDelta("it ends early");
        return ((byte >> (this.position++ & 7)) & 1) === 1;
    }

    bits(count: number): number {
        let value = 0;
        for (let bit = 0; bit < count; ++bit) if (this.flag()) value += 2 ** bit;
        return value;
    }

    unsigned(k: number): number {
        let width = k;
        while (!this.flag()) if (++width > 32) throw new BadDelta("a number is too wide");
        return this.bits(width) + 2 ** width - 2 ** k;
    }

    signed(k: number): number {
        const value = this.unsigned(k);
        return value % 2 === 0 ? value / 2 : -(value + 1) / 2;
    }

    change(value: number, k: number): number {
        return this.flag() ? (value + this.signed(k)) | 0 : value;
    }

    id(k: number): number {
        return (this.unsigned(k) - 1) & none;
    }
}
