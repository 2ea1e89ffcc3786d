import type { ByteStreams } from 'hushset'

/** The largest message that every browser takes. */
const MESSAGE_BYTES = 16 << 10
const MOST_BUFFERED = 1 << 20

/** A data channel as web streams. It must be ordered and reliable, as it is by default. */
export function streamsOf(channel: RTCDataChannel): ByteStreams {
  const next = (event: string): Promise<unknown> =>
    new Promise((resolve) => {
      for (const name of [event, 'close']) channel.addEventListener(name, resolve, { once: true })
    })
  channel.binaryType = 'arraybuffer'
  channel.bufferedAmountLowThreshold = MOST_BUFFERED / 2

  const readable = new ReadableStream<Uint8Array>({
    start(controller) {
      channel.onmessage = ({ data }) => controller.enqueue(new Uint8Array(data))
      channel.onclose = () => controller.close()
    },
    cancel() {
      channel.onmessage = channel.onclose = null
    },
  })
  const writable = new WritableStream<Uint8Array>({
    start: () => channel.readyState === 'connecting' && next('open'),
    async write(bytes) {
      for (let start = 0; start < bytes.length; start += MESSAGE_BYTES) {
        if (channel.bufferedAmount > MOST_BUFFERED) await next('bufferedamountlow')
        channel.send(bytes.slice(start, start + MESSAGE_BYTES))
      }
    },
    close: () => channel.close(),
  })
  return { readable, writable }
}
