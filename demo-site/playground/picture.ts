/** Two overlapping sets, as one party sees them. */

import type { Role } from 'hushset'
import type { Knowledge, Region } from './types.js'

/** Circles of radius 54 about (72, 56) and (136, 56), which cross at x = 104. */
const LEFT = { x: 49, outline: 'M104 12.5A54 54 0 1 0 104 99.5A54 54 0 0 1 104 12.5Z' }
const MIDDLE = { x: 104, outline: 'M104 12.5A54 54 0 0 0 104 99.5A54 54 0 0 0 104 12.5Z' }
const RIGHT = { x: 159, outline: 'M104 12.5A54 54 0 1 1 104 99.5A54 54 0 0 0 104 12.5Z' }

function shape(tag: string, attributes: Record<string, string>, ...children: Array<Node | string>): SVGElement {
  const node = document.createElementNS('http://www.w3.org/2000/svg', tag)
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value)
  node.append(...children)
  return node
}

function region({ x, outline }: typeof LEFT, [sight, word]: Region | ['own', string]): SVGElement {
  return shape('g', { class: sight }, shape('path', { d: outline }), shape('text', { x: String(x), y: '60' }, word))
}

/** The receiver's set is always on the left. The text beside the picture says the same, so it is not read out. */
export function picture(role: Role, { common, others = ['hidden', '?'] }: Knowledge): SVGElement {
  const [own, theirs] = role === 'receiver' ? [LEFT, RIGHT] : [RIGHT, LEFT]
  const regions = [region(theirs, others), region(own, ['own', 'own list']), region(MIDDLE, common)]
  return shape('svg', { class: 'venn', viewBox: '0 0 208 112', 'aria-hidden': 'true' }, ...regions)
}
