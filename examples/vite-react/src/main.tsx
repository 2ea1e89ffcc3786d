import { connect } from 'hushset'
import { email } from 'hushset/normalize'
import { type ReactNode, StrictMode, useEffect, useState } from 'react'
import { createRoot } from 'react-dom/client'

async function findCommon(addresses: string[], signal: AbortSignal): Promise<string[]> {
  const session = await connect('/match', { signal })
  try {
    return (await session.intersect(addresses, { normalize: email })).items
  } finally {
    await session.close()
  }
}

function Common({ addresses }: { addresses: string[] }): ReactNode {
  const [text, setText] = useState('…')
  useEffect(() => {
    // Leaving the page cancels the work.
    const controller = new AbortController()
    findCommon(addresses, controller.signal).then(
      (items) => setText(items.join(', ')),
      (error) => controller.signal.aborted || setText(String(error)),
    )
    return () => controller.abort()
  }, [addresses])
  return (
    <p>
      Addresses that the server has too: <output>{text}</output>
    </p>
  )
}

createRoot(document.getElementById('root') as HTMLElement).render(
  <StrictMode>
    <Common addresses={['Ann@example.com', 'cy@example.com']} />
  </StrictMode>,
)
