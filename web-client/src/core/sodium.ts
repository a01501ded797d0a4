// The part of libsodium that the channel's client calls, which Debian does not build for
// WebAssembly. Arguments are addresses in the module's memory, in libsodium's order.

import { chacha20, chacha20poly1305 } from "@noble/ciphers/chacha.js";
import { equalBytes } from "@noble/ciphers/utils.js";
import { x25519 } from "@noble/curves/ed25519.js";
import { hmac } from "@noble/hashes/hmac.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, randomBytes } from "@noble/hashes/utils.js";

export type View = (address: number, size: number | bigint) => Uint8Array;

interface Hashing {
    update(bytes: Uint8Array): unknown;
    digest(): Uint8Array;
}

const keyBytes = 32;
const nonceBytes = 12;
const seededNonce = new TextEncoder().encode("LibsodiumDRG");

export function sodiumImports(view: View): WebAssembly.ModuleImports {
    const hashes = new Map<number, Hashing>(); // By the address of libsodium's state.
    const put = (out: number, bytes: Uint8Array): number => {
        view(out, bytes.length).set(bytes);
        return 0;
    };
    // For a weak key or a forged message, the library throws where libsodium returns -1.
    const tryPut = (out: number, compute: () => Uint8Array): number => {
        try {
            return put(out, compute());
        } catch {
            return -1;
        }
    };
    const begin = (state: number, hashing: Hashing): number => {
        hashes.set(state, hashing);
        return 0;
    };
    const update = (state: number, bytes: number, size: bigint): number => {
        hashes.get(state)!.update(view(bytes, size));
        return 0;
    };
    const finish = (state: number, out: number): number => {
        const digest = hashes.get(state)!.digest();
        hashes.delete(state);
        return put(out, digest);
    };
    const aead = (key: number, nonce: number, associated: Uint8Array): ReturnType<typeof chacha20poly1305> =>
        chacha20poly1305(view(key, keyBytes), view(nonce, nonceBytes), associated);

    return {
        sodium_init: () => 0,
        sodium_memzero: (bytes: number, size: number) => void view(bytes, size).fill(0),
        sodium_bin2hex(out: number, _capacity: number, bytes: number, size: number): number {
            put(out, new TextEncoder().encode(`${bytesToHex(view(bytes, size))}\0`));
            return out;
        },
        randombytes_buf: (out: number, size: number) => put(out, randomBytes(size)),
        randombytes_buf_deterministic: (out: number, size: number, seed: number) =>
            put(out, chacha20(view(seed, keyBytes), seededNonce, new Uint8Array(size))),

        crypto_verify_16: (one: number, other: number) => (equalBytes(view(one, 16), view(other, 16)) ? 0 : -1),
        crypto_scalarmult_base: (out: number, secret: number) => put(out, x25519.getPublicKey(view(secret, keyBytes))),
        crypto_scalarmult: (out: number, secret: number, theirs: number) =>
            tryPut(out, () => x25519.getSharedSecret(view(secret, keyBytes), view(theirs, keyBytes))),

        crypto_hash_sha256: (out: number, bytes: number, size: bigint) => put(out, sha256(view(bytes, size))),
        crypto_hash_sha256_init: (state: number) => begin(state, sha256.create()),
        crypto_hash_sha256_update: update,
        crypto_hash_sha256_final: finish,
        crypto_auth_hmacsha256_init: (state: number, key: number, size: number) =>
            begin(state, hmac.create(sha256, view(key, size))),
        crypto_auth_hmacsha256_update: update,
        crypto_auth_hmacsha256_final: finish,

        crypto_aead_aes256gcm_is_available: () => 0,
        crypto_aead_chacha20poly1305_ietf_encrypt: (
            out: number, _outSize: number, plain: number, size: bigint,
            associated: number, associatedSize: bigint, _unused: number, nonce: number, key: number,
        ) => put(out, aead(key, nonce, view(associated, associatedSize)).encrypt(view(plain, size))),
        crypto_aead_chacha20poly1305_ietf_decrypt: (
            out: number, _outSize: number, _unused: number, sealed: number, size: bigint,
            associated: number, associatedSize: bigint, nonce: number, key: number,
        ) => tryPut(out, () => aead(key, nonce, view(associated, associatedSize)).decrypt(view(sealed, size))),
    };
}
