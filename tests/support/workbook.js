// Workbooks written part by part, so that a test can say just how each cell is stored.

import { TextReader, Uint8ArrayWriter, ZipWriter } from '@zip.js/zip.js'

const relations = (list) =>
  `<Relationships>${list.map(([id, kind, target]) => `<Relationship Id="${id}" Type="http://example.com/${kind}" Target="${target}"/>`).join('')}</Relationships>`

/** The styles by number: plain, a postcode, a date, and money shown without its cents. */
const STYLES = `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="00000"/></numFmts>
  <cellStyleXfs><xf numFmtId="14"/></cellStyleXfs>
  <cellXfs><xf numFmtId="0"/><xf numFmtId="164"/><xf numFmtId="14"/><xf numFmtId="3"/></cellXfs></styleSheet>`

/** A cell is a string to share, a number, `null`, or `{ xml, attributes }`. A sheet whose name ends in `?` is hidden. */
export async function workbook(sheets, level = 6, settings = '') {
  const strings = []
  const cell = (value, place, row) => {
    const shared = () => ({ attributes: 't="s"', xml: `<v>${strings.push(value) - 1}</v>` })
    const { attributes = '', xml = `<v>${value}</v>` } = typeof value === 'string' ? shared() : (value ?? {})
    return value === null ? '' : `<c r="${'ABCDEFGH'[place]}${row}" ${attributes}>${xml}</c>`
  }
  const rowXml = (row, index) =>
    `<row r="${index + 1}">${row.map((value, place) => cell(value, place, index + 1)).join('')}</row>`
  const names = Object.keys(sheets)
  const listing = names.map(
    (name, at) => `<sheet name="${name}" r:id="s${at}" ${name.endsWith('?') ? 'state="hidden"' : ''}/>`,
  )
  const parts = {
    '_rels/.rels': relations([['a', 'officeDocument', 'xl/workbook.xml']]),
    'xl/workbook.xml': `<workbook><sheets>${listing.join('')}</sheets>${settings}</workbook>`,
    'xl/_rels/workbook.xml.rels': relations([
      ['a', 'styles', 'styles.xml'],
      ['b', 'sharedStrings', '/xl/strings.xml'],
      ...names.map((_, at) => [`s${at}`, 'worksheet', `sheets/${at}.xml`]),
    ]),
    'xl/styles.xml': STYLES,
    ...Object.fromEntries(
      names.map((name, at) => [
        `xl/sheets/${at}.xml`,
        `<worksheet><sheetData>${sheets[name].map(rowXml).join('')}</sheetData></worksheet>`,
      ]),
    ),
    'xl/strings.xml': `<sst>${strings.map((text) => `<si><t>${text.replaceAll('&', '&amp;')}</t></si>`).join('')}</sst>`,
  }
  const writer = new ZipWriter(new Uint8ArrayWriter(), { level, useWebWorkers: false })
  for (const [path, xml] of Object.entries(parts)) await writer.add(path, new TextReader(xml))
  return Buffer.from(await writer.close())
}
