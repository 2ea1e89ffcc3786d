/** Numbers and bytes as people read them. */

export function count(number: number | bigint): string {
  return number.toLocaleString('en')
}

export function plural(number: number, noun: string): string {
  return `${count(number)} ${noun}${number === 1 ? '' : 's'}`
}

function rounded(number: number): string {
  return number.toLocaleString('en', { maximumSignificantDigits: number < 10 ? 2 : 3 })
}

export function byteSize(bytes: number): string {
  if (bytes < 1000) return `${bytes} B`
  return bytes < 999_500 ? `${rounded(bytes / 1e3)} kB` : `${rounded(bytes / 1e6)} MB`
}

export function duration(ms: number): string {
  if (ms < 0.1) return '< 0.1 ms'
  return ms < 999.5 ? `${rounded(ms)} ms` : `${rounded(ms / 1000)} s`
}

export function hex(bytes: Uint8Array): string {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('')
}
