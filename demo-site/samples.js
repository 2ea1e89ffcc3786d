/** Made-up lists for the demo. Three of the contacts are customers, though each is spelt differently. */

export const contacts = [
  ' Customer17@Example.com ',
  'neighbour@example.org',
  'CUSTOMER4242@example.com',
  'dentist@example.net',
  'orders@bücher.example',
  'not an address',
]

/** @returns {string[]} */
export function customers() {
  const numbered = Array.from({ length: 9999 }, (_, index) => `customer${index + 1}@example.com`)
  return [...numbered, 'orders@xn--bcher-kva.example']
}
