/**
 * An .xlsx workbook's sheets. The spreadsheet libraries turn numbers into floats, drop the zeros that a format
 * adds, or hold a whole sheet in memory, so this reads the parts itself.
 */

import type { ByteSource, Grid } from '../source.js'
import { Archive, damaged } from './archive.js'
import { type Style, styleOf } from './numbers.js'
import { type Book, sheetGrid } from './sheet.js'
import { TextCollector } from './strings.js'

export interface Sheet {
  name: string
  isHidden: boolean
  grid: Grid
}

interface Relation {
  id: string | undefined
  /** The last word of its type. */
  kind: string | undefined
  path: string
}

async function relationsOf(archive: Archive, part: string): Promise<Relation[]> {
  const relations: Relation[] = []
  await archive.read(part.replace(/[^/]*$/, '_rels/$&.rels'), {
    open(name, attribute) {
      if (name !== 'Relationship' || attribute('TargetMode') === 'External') return
      const path = decodeURI(new URL(attribute('Target') ?? '', `file:///${part}`).pathname.slice(1))
      relations.push({ id: attribute('Id'), kind: attribute('Type')?.split('/').pop(), path })
    },
  })
  return relations
}

async function readStrings(archive: Archive, path: string): Promise<string[]> {
  const [strings, content] = [[] as string[], new TextCollector()]
  await archive.read(path, {
    open: (name) => content.open(name),
    text: (text) => content.text(text),
    close(name) {
      content.close(name)
      if (name === 'si') strings.push(content.take())
    },
  })
  return strings
}

async function readStyles(archive: Archive, path: string): Promise<Style[]> {
  const [codes, styles] = [new Map<number, string | undefined>(), [] as Style[]]
  let isForCells = false
  await archive.read(path, {
    open(name, attribute) {
      const id = Number(attribute('numFmtId'))
      if (name === 'numFmt') codes.set(id, attribute('formatCode'))
      if (name === 'xf' && isForCells) styles.push(styleOf(id, codes.get(id)))
      isForCells ||= name === 'cellXfs'
    },
    close(name) {
      isForCells &&= name !== 'cellXfs'
    },
  })
  return styles
}

export async function openWorkbook(source: ByteSource): Promise<Sheet[]> {
  const archive = await Archive.open(source)
  const main = (await relationsOf(archive, '')).find(({ kind }) => kind === 'officeDocument')?.path
  if (!main) throw damaged()
  const relations = await relationsOf(archive, main)
  const [strings, styles] = ['sharedStrings', 'styles'].map((part) => relations.find(({ kind }) => kind === part)?.path)
  const book: Book = {
    archive,
    strings: strings ? await readStrings(archive, strings) : [],
    styles: styles ? await readStyles(archive, styles) : [],
    epoch: Date.UTC(1899, 11, 30),
    isStale: false,
  }
  const sheets: Sheet[] = []
  await archive.read(main, {
    open(name, attribute) {
      const isSet = (flag: string): boolean => /^(?:1|true)$/.test(attribute(flag) ?? '')
      if (name === 'workbookPr' && isSet('date1904')) book.epoch = Date.UTC(1904, 0, 1)
      if (name === 'calcPr') book.isStale = isSet('fullCalcOnLoad')
      const part = name === 'sheet' && relations.find(({ id, kind }) => kind === 'worksheet' && id === attribute('id'))
      if (!part) return
      const isHidden = /hidden/i.test(attribute('state') ?? '')
      sheets.push({ name: attribute('name') ?? '', isHidden, grid: sheetGrid(book, part.path) })
    },
  })
  return sheets
}
