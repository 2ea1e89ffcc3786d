/*
 * Hushset for C: one party's side of a connection. It does no I/O and has no clock.
 *
 * Call hushset_open once. For each operation call hushset_prepare, add the input, and call hushset_start.
 * Pass the peer's bytes to hushset_feed. After any call, repeat hushset_step until it needs input.
 *
 * Every error comes out of hushset_step, and ends the run. A run belongs to one thread. Buffers and
 * strings are copied during the call that takes them. A pointer may be NULL where its length is zero.
 */

#ifndef HUSHSET_H
#define HUSHSET_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct hushset_run hushset_run;

/* What hushset_step gives. Step again after a value that is not listed here. */
enum {
  HUSHSET_NEED_INPUT = 0, /* Nothing more can happen until the peer sends or you call. */
  HUSHSET_SEND = 1,       /* Write hushset_output to the peer. */
  HUSHSET_PROGRESS = 2,   /* Fields: phase, millionths. */
  HUSHSET_OPENED = 3,     /* The peer's opening frame. Fields: timeoutMs, and perhaps token. */
  HUSHSET_PROPOSAL = 4,   /* The peer has started an operation, and you have not. Field: operation. */
  HUSHSET_DONE = 5,       /* The fields are the result. The run is ready for another operation. */
  HUSHSET_FAILED = 6      /* Fields: code, message, remote. Free the run. */
};

hushset_run *hushset_new(void);

/* Wipes its keys. NULL is allowed. */
void hushset_free(hushset_run *run);

/* The peer paces its keep-alives by timeout_ms. The token may be NULL. */
void hushset_open(hushset_run *run, uint32_t timeout_ms, const char *token);

/* Names and values in turn, ended by NULL, as in { "operation", "intersect", "role", "receiver", NULL }. */
void hushset_prepare(hushset_run *run, const char *const *options);

/*
 * Appends `count` entries that lie end to end in `bytes`. Values pair with items by position. If is_text is
 * not zero they must be UTF-8, and a JavaScript peer that learns one gets a string.
 */
void hushset_add_items(hushset_run *run, const void *bytes, const uint32_t *lengths, size_t count, int is_text);
void hushset_add_values(hushset_run *run, const void *bytes, const uint32_t *lengths, size_t count, int is_text);

/* Ends the input. Only now does the peer hear of the operation. */
void hushset_start(hushset_run *run);

/* Takes the peer's bytes, cut anywhere. */
void hushset_feed(hushset_run *run, const void *bytes, size_t length);

/* The peer will send no more. */
void hushset_feed_end(hushset_run *run);

/* Call it about once a second, so that the peer does not time out while you compute. */
void hushset_keep_alive(hushset_run *run);

/* Ends the run with a code such as "TIMEOUT" or "ABORTED". Step again, so that the peer is told. */
void hushset_abort(hushset_run *run, const char *code);

/* Does a few milliseconds of work at most. */
int hushset_step(hushset_run *run);

/* The bytes of the last HUSHSET_SEND. They are valid until the next step. */
const uint8_t *hushset_output(const hushset_run *run, size_t *length);

/*
 * A field of the last step, or NULL if it has none of that name. It is valid until the next step, may not
 * be aligned, and is followed by a zero byte, so text can be used as it is. `length` may be NULL.
 */
const char *hushset_field(const hushset_run *run, const char *name, size_t *length);

#ifdef __cplusplus
}
#endif

#endif
