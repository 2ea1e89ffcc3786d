/**
 * What a run cost, in one line.
 * @param {import('hushset').Stats} stats
 * @returns {string}
 */
export function describeCost({ ms, bytesSent, bytesReceived, protocol, engine }) {
  /** @type {(bytes: number) => string} */
  const size = (bytes) => (bytes < 1e6 ? `${Math.round(bytes / 1000)} kB` : `${(bytes / 1e6).toFixed(1)} MB`)
  return `${Math.round(ms)} ms, ${size(bytesSent)} sent, ${size(bytesReceived)} received (${protocol}, ${engine})`
}
