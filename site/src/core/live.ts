import { computed, effect, type Signal, signal } from '@preact/signals';
import type { Failure, Operation, RequestOf, ResultOf } from '@sluice/wasm';
import { call, coreStatus, Refusal } from './client';

export interface Answer<Name extends Operation> {
  /** The last result, which stays through a refusal so that the page does not jump at a half-typed value. */
  result?: ResultOf<Name>;
  /** What the result answers. */
  request?: RequestOf<Name>;
  refusal?: Failure;
  /** Set once the answer to a newer request has taken longer than staleDelayMs. */
  isStale?: boolean;
}

/** Longer than a keystroke's round trip, so that typing does not make the result flicker. */
const staleDelayMs = 500;

/**
 * The core's answer to a request that changes as the user types. It is kept up only while something
 * shows it. One request is out at a time and the newest goes next, so nothing needs a debounce and
 * a slow answer builds no queue.
 */
export function live<Name extends Operation>(operation: Name, currentRequest: () => RequestOf<Name> | undefined): Signal<Answer<Name>> {
  const latestRequest = computed(currentRequest);
  let asked: RequestOf<Name> | undefined;
  let busy = false;
  let isWatched = false;
  let stop: (() => void) | undefined;

  const ask = async () => {
    const request = latestRequest.peek();
    if (busy || !isWatched || request === asked || coreStatus.peek() !== 'ready') return;
    asked = request;
    busy = true;
    const staleTimer = setTimeout(() => (answer.value = { ...answer.peek(), isStale: true }), staleDelayMs);
    const isStillStale = () => answer.peek().isStale && request !== latestRequest.peek();
    try {
      // This also waits when there is nothing to ask, since it may have been started by a render.
      const result = await (request && call(operation, request));
      answer.value = { result, request, isStale: isStillStale() };
    } catch (error) {
      // Anything but a refusal means that the core died. Ask again once it is back.
      if (error instanceof Refusal) answer.value = { ...answer.peek(), refusal: error.failure, isStale: isStillStale() };
      else asked = undefined;
    }
    clearTimeout(staleTimer);
    busy = false;
    void ask();
  };

  const answer = signal<Answer<Name>>(
    {},
    {
      watched() {
        isWatched = true;
        stop = effect(() => {
          const isReady = coreStatus.value === 'ready';
          if (latestRequest.value !== asked && isReady) void ask();
        });
      },
      unwatched() {
        isWatched = false;
        stop?.();
      },
    },
  );
  return answer;
}
