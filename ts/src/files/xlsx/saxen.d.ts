// The part of the XML parser that is used. The package has no types of its own.

declare module 'saxen' {
  export class Parser {
    on(event: 'openTag', hook: (name: string, attributes: () => Record<string, string>) => void): void
    on(event: 'closeTag' | 'text' | 'cdata', hook: (value: string) => void): void
    write(xml: string): void
    end(): void
  }

  export function decode(text: string): string
}
