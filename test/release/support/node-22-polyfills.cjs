// What the bundle uses of Node 24 and later. conda-forge's newest Node for Windows is 22.
const promises = globalThis.process.getBuiltinModule('node:fs/promises');

RegExp.escape = (text) => text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');

promises.mkdtempDisposable = async (prefix) => {
  const path = await promises.mkdtemp(prefix);
  return { path, [Symbol.asyncDispose]: () => promises.rm(path, { recursive: true }) };
};
