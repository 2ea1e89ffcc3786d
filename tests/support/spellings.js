// [normaliser, region, input, output]. Node and the browser must agree on every one.

export const SPELLINGS = [
  ['text', undefined, 'Ann\u00a0Roe', 'Ann Roe'],
  ['text', undefined, ' \tCafe\u0301\u00a0\r\n', 'Café'],
  ['text', undefined, '\ufeffso\u00adft\u200b \u202eware\u2060', 'soft ware'],
  ['text', undefined, 'e\u200d\u0301', 'é'],
  ['text', undefined, '007 ﬁ', '007 ﬁ'],
  ['text', undefined, '\u200b \u200b', null],
  ['email', undefined, ' Info@Example.COM ', 'info@example.com'],
  ['email', undefined, 'a.b+tag@gmail.com', 'a.b+tag@gmail.com'],
  ['email', undefined, 'CAFE\u0301@example.org', 'café@example.org'],
  ['email', undefined, 'a@MÜNCHEN.example', 'a@xn--mnchen-3ya.example'],
  ['email', undefined, 'a@XN--mnchen-3ya.example.', 'a@xn--mnchen-3ya.example'],
  ['email', undefined, 'a@straße.example', 'a@xn--strae-oqa.example'],
  ['email', undefined, 'a@例え。テスト', 'a@xn--r8jz45g.xn--zckzah'],
  ['email', undefined, 'sa\u200bles@exam\u00adple.net', 'sales@example.net'],
  ['email', undefined, '"a@b"@example.com', '"a@b"@example.com'],
  ...[
    'none',
    '@example.com',
    'a@',
    'a@b@c',
    'a b@example.com',
    'A <a@example.com>',
    'a@x.com, b@x.com',
    'a@x..com',
    'a@ü.example/path',
    'a@ü.example:25',
    'a@ü%41.example',
  ].map((input) => ['email', undefined, input, null]),
  ['phone', 'GB', '020 7946 0321', '+442079460321'],
  ['phone', 'gb', '+44 (0)20 7946 0321', '+442079460321'],
  ['phone', 'GB', '00 1 415 555 0132', '+14155550132'],
  ['phone', 'US', '(415) 555\u20110132', '+14155550132'],
  ['phone', 'US', '415.555.0132 ext. 9', '+14155550132'],
  ['phone', undefined, '\u202a+1\u202f415\u00a0555\u20130132\u202c', '+14155550132'],
  ['phone', undefined, 'tel:+1-415-555-0132', '+14155550132'],
  ['phone', undefined, '(+44) 20 7946 0321', '+442079460321'],
  ['phone', undefined, '＋１ ４１５ ５５５ ０１３２', '+14155550132'],
  ['phone', undefined, '415 555 0132', null],
  ['phone', 'DE', '30123456.0', null],
  ...['ask', '555', 'order 4155550132', '4.15555E+09'].map((input) => ['phone', 'US', input, null]),
]

export function normalizeAll(normalizers) {
  return SPELLINGS.map(([name, region, input]) =>
    (name === 'phone' ? normalizers.phone({ region }) : normalizers[name]).apply(input),
  )
}
