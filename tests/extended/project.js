// What a user's shell has: none of the settings that `npm run` and Vitest pass down, and no tool that phones home.

const isInherited = ([name]) =>
  /^(npm_(?!config_(registry|cache|userconfig|globalconfig)$)|VITEST|NODE_ENV$|TEST$)/.test(name)

export const USER_ENV = {
  ...Object.fromEntries(Object.entries(process.env).filter((entry) => !isInherited(entry))),
  NEXT_TELEMETRY_DISABLED: '1',
  DENO_NO_UPDATE_CHECK: '1',
  DO_NOT_TRACK: '1',
  NO_COLOR: '1',
}
