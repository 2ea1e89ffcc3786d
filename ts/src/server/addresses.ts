/** Who a request comes from, as far as the network can say. */

import type { IncomingMessage } from 'node:http'
import ipaddr from 'ipaddr.js'
import proxyAddress from 'proxy-addr'
import { HushsetError } from '../errors.js'
import type { ServeOptions } from './types.js'

export function addressReader(trusted: ServeOptions['trustedProxies'] = []): (request: IncomingMessage) => string {
  try {
    const trusts =
      typeof trusted === 'number' ? (_: string, hop: number) => hop < trusted : proxyAddress.compile([...trusted])
    return (request) => {
      // Some proxies add the client's port, which would make each connection a new client.
      const stated = proxyAddress(request, trusts)?.replace(/^\[(.+)\](?::\d+)?$|^([\d.]+):\d+$/, '$1$2') ?? ''
      return ipaddr.isValid(stated) ? ipaddr.process(stated).toString() : 'unknown'
    }
  } catch (cause) {
    throw new HushsetError(
      'INVALID_INPUT',
      "trustedProxies must list addresses, ranges such as '10.0.0.0/8', or 'loopback'.",
      { cause },
    )
  }
}

/** One subscriber commonly has a whole /56 of IPv6, so that counts as one client. */
export function networkOf(address: string): string {
  return address.includes(':') ? ipaddr.IPv6.networkAddressFromCIDR(`${address}/56`).toString() : address
}
