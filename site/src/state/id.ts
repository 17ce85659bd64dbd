import { bytesToHex, randomBytes } from '@noble/ciphers/utils.js';

/** Returns a random 128-bit id. Unlike crypto.randomUUID, it also works on a page served over plain HTTP. */
export function createId(): string {
  return bytesToHex(randomBytes(16));
}
