import { connect } from 'hushset'
import { email } from 'hushset/normalize'

const output = /** @type {HTMLOutputElement} */ (document.querySelector('output'))
try {
  const session = await connect('/match')
  const { items } = await session.intersect(['Ann@example.com', 'cy@example.com'], { normalize: email })
  await session.close()
  output.textContent = items.join(', ')
} catch (error) {
  output.textContent = String(error)
}
