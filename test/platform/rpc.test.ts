import { expect, test } from 'vitest';
import { createRpc } from '../../electron/platform/rpc.ts';
import { CodedError } from '../../electron/shared/errors.ts';

test('a call gives its result, or rejects with the code and message of its error', async () => {
  const { port1, port2 } = new MessageChannel();
  const connectPort = (port, functions) =>
    createRpc(
      functions,
      (message) => port.postMessage(message),
      (receive) => port.on('message', receive),
    );
  connectPort(port1, {
    addNumbers: (a, b) => a + b,
    throwDenied: () => Promise.reject(new CodedError('CAPTURE_DENIED', 'denied')),
    returnFunction: () => () => 0,
  });
  const remote = connectPort(port2, {});
  expect(await remote.addNumbers(1, 2)).toBe(3);
  await expect(remote.throwDenied()).rejects.toMatchObject({
    code: 'CAPTURE_DENIED',
    message: 'denied',
  });
  await expect(remote.returnFunction()).rejects.toMatchObject({ code: 'FAILED' });
  port1.close();
});
