// Two tabs of one browser find each other by a BroadcastChannel. Between two devices, the same three messages
// would go through a server of yours, and the connection would need `iceServers`.

import { openSession, type Role } from 'hushset'
import { streamsOf } from './streams.js'

const output = document.querySelector('output') as HTMLOutputElement
const [signals, peer] = [new BroadcastChannel('hushset-example'), new RTCPeerConnection()]
const streams = streamsOf(peer.createDataChannel('hushset', { negotiated: true, id: 0 }))

/** Sends our offer or answer, once it lists our addresses. */
async function describeSelf(): Promise<void> {
  peer.onicecandidate = ({ candidate }) => candidate || signals.postMessage(peer.localDescription?.toJSON())
  await peer.setLocalDescription()
}

async function compare(role: Role): Promise<void> {
  const first = role === 'receiver' ? 0 : 49_998
  const mine = Array.from({ length: 50_000 }, (_, index) => `user${first + index}`)
  const session = await openSession(streams, { role })
  const { items } = await session.intersect(mine, { reveal: 'both' })
  output.textContent = items.join(', ')
  await session.close()
}

signals.onmessage = async ({ data }: MessageEvent<'hello' | RTCSessionDescriptionInit>) => {
  try {
    if (peer.remoteDescription) return
    if (data === 'hello') return await describeSelf()
    await peer.setRemoteDescription(data)
    if (data.type === 'offer') await describeSelf()
    await compare(data.type === 'offer' ? 'receiver' : 'sender')
  } catch (error) {
    output.textContent = String(error)
  }
}
signals.postMessage('hello')
