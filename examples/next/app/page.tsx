'use client'

// A plain import is fine: while the page is rendered on the server, it does nothing.
import { connect } from 'hushset'
import { email } from 'hushset/normalize'
import { type ReactNode, useActionState } from 'react'

async function compare(_: string, form: FormData): Promise<string> {
  try {
    const session = await connect('/match')
    const { items } = await session.intersect(String(form.get('addresses')).split('\n'), { normalize: email })
    await session.close()
    return items.map((item) => item.trim()).join(', ') || 'none'
  } catch (error) {
    return String(error)
  }
}

export default function Page(): ReactNode {
  const [common, action, isBusy] = useActionState(compare, '…')
  return (
    <form action={action}>
      <textarea name="addresses" aria-label="Your addresses" defaultValue={'Ann@example.com\ncy@example.com'} />
      <button type="submit" disabled={isBusy}>
        Compare
      </button>
      <p>
        Addresses that the server has too: <output>{common}</output>
      </p>
    </form>
  )
}
