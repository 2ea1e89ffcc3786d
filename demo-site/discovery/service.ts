/** What the page knows of the demo's server. */

export interface Service {
  path: string
  publicKey: string
  size: number
  downloadBytes: number
  hourlyQuota: number
}

/** The server fills this in when it bundles the page. */
declare const SERVICE: Service

export const service: Service = SERVICE
