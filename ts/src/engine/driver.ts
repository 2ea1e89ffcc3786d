/** Drives one run on the current thread, in short slices. */

import type { ErrorCode } from '../errors.js'
import { Turn } from '../turns.js'
import { Fields } from './fields.js'
import type { Command, Party, PartyEvent, PartySettings, Pool, Run } from './types.js'
import { Watchdog } from './watchdog.js'

/** The numbers of the core's `Step::encode`. */
const Step = {
  needInput: 0,
  send: 1,
  progress: 2,
  opened: 3,
  proposal: 4,
  done: 5,
  failed: 6,
  job: 7,
  demand: 8,
  errand: 9,
} as const

/** Progress is passed on at each new phase, and otherwise at most this often. */
const PROGRESS_MS = 16

export class Driver implements Party {
  readonly #createRun: () => Run
  readonly #timeoutMs: number
  readonly #emit: (event: PartyEvent) => void
  readonly #watchdog: Watchdog
  readonly #pool: Pool | undefined
  #jobs: Uint8Array[] = []
  #run: Run | undefined
  #state: 'idle' | 'loading' | 'running' | 'ended' = 'idle'
  #isExpecting = false
  #isPumping = false
  #isComputing = false
  #isHeld = false
  #needsInput = true
  #progress = { phase: '', at: 0 }

  constructor(createRun: () => Run, { timeoutMs }: PartySettings, emit: (event: PartyEvent) => void, pool?: Pool) {
    this.#pool = pool
    this.#createRun = createRun
    this.#timeoutMs = timeoutMs
    this.#emit = emit
    this.#watchdog = new Watchdog(timeoutMs, {
      isWaiting: () => this.#needsInput && !this.#isHeld && this.#state !== 'loading',
      keepAlive: () => this.#call((run) => run.keepAlive()),
      onSilence: () => {
        const message = `The peer was silent for ${timeoutMs} ms. Check that it has started the same operation, or raise timeoutMs.`
        this.#call((run) => this.#abort(run, 'TIMEOUT', message))
      },
    })
  }

  post(command: Command): void {
    this.#call((run) => this.#apply(run, command))
  }

  #apply(run: Run, command: Command): void {
    switch (command.type) {
      case 'open':
        run.open(Math.min(Math.ceil(this.#timeoutMs), 2 ** 32 - 1), command.token, command.note)
        break
      case 'feed':
        if (run.feed(command.bytes)) this.#watchdog.heard()
        break
      case 'end':
        run.feedEnd()
        break
      case 'prepare':
        this.#state = 'loading'
        run.prepare(command.request)
        break
      case 'items':
        run.addItems(command.bytes, command.lengths, command.isText)
        break
      case 'values':
        run.addValues(command.bytes, command.lengths, command.isText)
        break
      case 'start':
        this.#state = 'running'
        this.#progress.phase = ''
        if (this.#pool) run.usePool()
        run.start()
        break
      case 'expect':
        this.#isExpecting = command.isExpecting
        break
      case 'admit':
        this.#isHeld = false
        run.admit()
        break
      case 'result':
        this.#isHeld = false
        run.finishErrand(command.bytes)
        break
      case 'abort':
        this.#abort(run, command.code, 'The session was ended.', command.retryAfterMs)
    }
  }

  #call(action: (run: Run) => void): void {
    this.#guard(action)
    if (!this.#isPumping && this.#state !== 'ended') void this.#pump()
  }

  #guard(action: (run: Run) => void): void {
    if (this.#state === 'ended') return
    try {
      this.#run ??= this.#createRun()
      action(this.#run)
    } catch (error) {
      this.#crash(error)
    }
    this.#watchdog.setRunning(this.#state === 'idle' ? this.#isExpecting : this.#run !== undefined)
  }

  async #pump(): Promise<void> {
    this.#isPumping = true
    const turn = new Turn()
    let hasMore = true
    while (hasMore && this.#state !== 'ended') {
      await turn.next()
      this.#guard((run) => {
        do hasMore = this.#step(run)
        while (hasMore && this.#run === run && !turn.isOver())
      })
    }
    this.#isPumping = false
  }

  /** Says whether to step again. */
  #step(run: Run): boolean {
    const step = run.step()
    if (step === Step.needInput) {
      if (this.#jobs.length > 0) void this.#compute(this.#jobs.splice(0))
      this.#needsInput = !this.#isComputing
      return false
    }
    const bytes = run.takePayload()
    if (step === Step.send) {
      this.#emit({ type: 'send', bytes })
    } else if (step === Step.job) {
      this.#jobs.push(bytes)
    } else if (step === Step.errand) {
      this.#isHeld = true
      this.#emit({ type: 'errand', bytes })
    } else if (step === Step.done) {
      this.#state = 'idle'
      this.#emit({ type: 'done', bytes })
    } else {
      this.#report(step, new Fields(bytes))
    }
    return true
  }

  async #compute(jobs: Uint8Array[]): Promise<void> {
    this.#isComputing = true
    const [outcome] = await Promise.allSettled([(async () => this.#pool?.(jobs))()])
    // Each job holds a key.
    for (const job of jobs) job.fill(0)
    this.#isComputing = false
    this.#call((run) => {
      if (outcome.status === 'rejected') throw outcome.reason
      for (const result of outcome.value ?? []) run.finishJob(result)
    })
  }

  #report(step: number, fields: Fields): void {
    if (step === Step.progress) {
      this.#needsInput = false
      const [phase, at] = [fields.text('phase'), performance.now()]
      if (phase === this.#progress.phase && at < this.#progress.at + PROGRESS_MS) return
      this.#progress = { phase, at }
      this.#emit({ type: 'progress', phase, fraction: fields.number('millionths') / 1e6 })
    } else if (step === Step.opened) {
      this.#watchdog.paceFor(fields.number('timeoutMs'))
      this.#emit({
        type: 'opened',
        token: fields.has('token') ? fields.text('token') : undefined,
        note: fields.text('note'),
      })
    } else if (step === Step.proposal) {
      this.#emit({ type: 'proposal', operation: fields.text('operation') })
    } else if (step === Step.demand) {
      this.#isHeld = true
      this.#emit({ type: 'demand', peerSize: fields.number('peerSize'), memory: fields.number('memory') })
    } else {
      const retryAfterMs = fields.has('retryAfterMs') ? fields.number('retryAfterMs') : undefined
      this.#end(
        fields.text('code') as ErrorCode,
        fields.text('message'),
        fields.text('remote') === 'true',
        retryAfterMs,
      )
    }
  }

  #abort(run: Run, code: ErrorCode, message: string, retryAfterMs?: number): void {
    run.abort(code, retryAfterMs && Math.min(retryAfterMs, 2 ** 32 - 1))
    if (run.step() === Step.send) this.#emit({ type: 'send', bytes: run.takePayload() })
    this.#end(code, message, false)
  }

  /** A run that has trapped cannot be used again, so a new one writes the abort frame. */
  #crash(error: unknown): void {
    const message = `The engine failed (${error}). It may be out of memory: try a smaller input, in a new session.`
    try {
      this.#run = this.#createRun()
      this.#abort(this.#run, 'INTERNAL', message)
    } catch {
      this.#run = undefined
      this.#end('INTERNAL', message, false)
    }
  }

  #end(code: ErrorCode, message: string, remote: boolean, retryAfterMs?: number): void {
    if (this.#state === 'ended') return
    this.#run?.free()
    this.#run = undefined
    this.#state = 'ended'
    this.#emit({ type: 'failed', code, message, remote, retryAfterMs })
  }
}
