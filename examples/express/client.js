import { connect } from 'hushset'

const site = `http://127.0.0.1:${process.env.PORT ?? 3000}`
const { token } = await (await fetch(`${site}/sign-in`, { method: 'POST' })).json()
const session = await connect(`${site}/match`, { token })
const { items } = await session.intersect(['ann@example.com', 'cy@example.com'])
await session.close()
console.log(items.join(', '))
