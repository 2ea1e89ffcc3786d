/** The head, navigation and footer that every page shares. */

export const PAGES = [
  { file: 'index.html', path: '/', name: 'Discovery' },
  { file: 'playground.html', path: '/playground', name: 'Playground' },
  { file: 'benchmark.html', path: '/benchmark', name: 'Benchmark' },
]

const HEAD = `<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<link rel="icon" href="/logo.svg">
<link rel="stylesheet" href="/styles/site.css">`

const FOOTER = `<footer>
<p>Hushset has not been audited, and its set operations assume that the peer follows the protocol.</p>
<p>All sample data is generated. This site makes no outside requests.</p>
</footer>`

/** @type {(html: string, context: { path: string }) => string} */
export function addLayout(html, context) {
  const links = PAGES.map(({ file, path, name }) => {
    return `<a href="${path}"${context.path === `/${file}` ? ' aria-current="page"' : ''}>${name}</a>`
  })
  const header = `<a class="skip" href="#main">Skip to content</a>
<header>
<a class="brand" href="/"><img src="/logo.svg" alt="" width="28" height="28">Hushset</a>
<nav aria-label="Pages">${links.join('')}</nav>
</header>
<noscript><p class="error">This demo runs in your browser, so it needs JavaScript.</p></noscript>`
  return html
    .replace('</head>', `${HEAD}</head>`)
    .replace('<body>', `<body>${header}`)
    .replace('</body>', `${FOOTER}</body>`)
}
