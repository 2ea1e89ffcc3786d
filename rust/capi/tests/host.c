/* Calls every function of the header, with two parties in one process. */

#undef NDEBUG
#include "hushset.h"
#include <assert.h>
#include <stdio.h>
#include <string.h>

static const uint32_t LENGTHS[] = {3, 0, 3, 3};

static hushset_run *party(const char *operation, const char *role, const char *items) {
  const char *options[] = {"operation", operation, "role", role, NULL};
  hushset_run *run = hushset_new();
  hushset_open(run, 1000, "secret");
  hushset_prepare(run, options);
  hushset_add_items(run, items, LENGTHS, 4, 1);
  hushset_keep_alive(run);
  return run;
}

static int has(const hushset_run *run, const char *name, const char *expected, size_t expected_length) {
  size_t length;
  const char *value = hushset_field(run, name, &length);
  return value && length == expected_length && memcmp(value, expected, length) == 0 && value[length] == 0;
}

#define HAS(run, name, literal) has(run, name, literal, sizeof literal - 1)

/* Steps both until each is done or has failed. */
static void play(hushset_run *runs[2], int first_end, int second_end) {
  int ends[2] = {0, 0};
  hushset_start(runs[0]);
  hushset_start(runs[1]);
  for (int turn = 0; !(ends[0] && ends[1]); turn++) {
    int side = turn % 2, step = ends[side] ? HUSHSET_NEED_INPUT : hushset_step(runs[side]);
    size_t length;
    const uint8_t *output = hushset_output(runs[side], &length);
    assert(turn < 100000);
    if (step == HUSHSET_SEND) hushset_feed(runs[1 - side], output, length);
    if (step == HUSHSET_OPENED) assert(HAS(runs[side], "token", "secret"));
    if (step == HUSHSET_DONE || step == HUSHSET_FAILED) ends[side] = step;
  }
  assert(ends[0] == first_end && ends[1] == second_end);
}

static void expect_failure(hushset_run *run, const char *code, const char *words) {
  int step;
  while ((step = hushset_step(run)) != HUSHSET_FAILED) assert(step != HUSHSET_NEED_INPUT);
  assert(strcmp(hushset_field(run, "code", NULL), code) == 0 && strstr(hushset_field(run, "message", NULL), words));
  hushset_free(run);
}

int main(void) {
  hushset_run *runs[2] = {party("lookup", "receiver", "antbeeant"), party("lookup", "sender", "cowdogant")};
  hushset_add_values(runs[1], "onetwosix", LENGTHS, 4, 0);
  play(runs, HUSHSET_DONE, HUSHSET_DONE);
  assert(HAS(runs[0], "marks", "\1\0\0\2") && HAS(runs[0], "bytes", "six") && HAS(runs[0], "size", "1"));
  assert(hushset_field(runs[1], "marks", NULL) == NULL);
  hushset_feed_end(runs[0]);
  expect_failure(runs[0], "DISCONNECTED", "closed");
  hushset_abort(runs[1], "TIMEOUT");
  expect_failure(runs[1], "TIMEOUT", "stopped");

  runs[0] = party("intersect", "receiver", "an\xff" "beeant");
  runs[1] = party("intersect", "sender", "cowdogant");
  play(runs, HUSHSET_FAILED, HUSHSET_FAILED);
  expect_failure(runs[0], "INVALID_INPUT", "not UTF-8");
  expect_failure(runs[1], "ABORTED", "peer");

  expect_failure(party("intersect", "receiver", NULL), "INVALID_INPUT", "NULL");
  expect_failure(party("intersect", NULL, "antbeeant"), "INVALID_INPUT", "no value");
  expect_failure(party("multiply", "sender", "antbeeant"), "INVALID_INPUT", "operation must be");
  const char *internal[] = {"gated", "hasDesk", "suites"};
  for (int index = 0; index < 3; index++) {
    const char *options[] = {"operation", "union", "role", "sender", internal[index], "true", NULL};
    hushset_run *run = hushset_new();
    hushset_prepare(run, options);
    expect_failure(run, "INVALID_INPUT", "unknown");
  }
  assert(hushset_step(NULL) == HUSHSET_FAILED);
  hushset_free(NULL);
  puts("ok");
}
