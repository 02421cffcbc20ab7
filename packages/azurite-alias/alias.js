/** @param {string} name One of Azurite's commands. */
exports.launchAs = (name) => {
  try {
    require.resolve("lazuli-emulator/launch");
  } catch {
    console.error(`${name}: this alias needs the package lazuli-emulator, so install that beside it`);
    process.exit(2);
  }
  require("lazuli-emulator/launch").launch([name, ...process.argv.slice(2)]);
};
