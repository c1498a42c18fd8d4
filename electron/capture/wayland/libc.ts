/** The Linux system calls that Node lacks: those that create and pass file descriptors. */
import { ftruncateSync } from 'node:fs';
import { getSystemErrorMessage } from 'node:util';
import { loadKoffi } from '../native-libraries.ts';

export const koffi = loadKoffi();

const MFD_CLOEXEC = 1;
const library = koffi.load('libc.so.6');
const messageHeader = koffi.pointer(
  koffi.struct({
    name: 'void *',
    nameLength: 'uint32_t',
    vector: koffi.pointer(koffi.struct({ base: 'void *', length: 'size_t' })),
    vectorCount: 'size_t',
    control: 'void *',
    controlLength: 'size_t',
    flags: 'int',
  }),
);

type SystemCall = (...args: unknown[]) => number;

export const libc: Record<'socket' | 'connect' | 'sendmsg' | 'recvmsg' | 'memfd', SystemCall> = {
  socket: library.func('int socket(int, int, int)'),
  connect: library.func('int connect(int, void *, uint32_t)'),
  sendmsg: library.func('sendmsg', 'long', ['int', messageHeader, 'int']),
  recvmsg: library.func('recvmsg', 'long', ['int', messageHeader, 'int']),
  memfd: library.func('int memfd_create(const char *, unsigned int)'),
};

/** Returns the result of a system call, or throws its error. */
export function checkResult(result: number): number {
  if (result < 0) throw new Error(getSystemErrorMessage(-koffi.errno()));
  return result;
}

/** Returns the descriptor of a zero-filled file that exists only in memory. */
export function createMemoryFile(byteCount: number): number {
  const fd = checkResult(libc.memfd('crispen', MFD_CLOEXEC));
  ftruncateSync(fd, byteCount);
  return fd;
}
