/* Intersects its arguments with a server's set, over a WebSocket: main URL ITEM... */

#include "hushset.h"
#include <emscripten/emscripten.h>
#include <emscripten/eventloop.h>
#include <emscripten/websocket.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TIMEOUT_MS = 30000, TICK_MS = 1000 };

static hushset_run *run;
static EMSCRIPTEN_WEBSOCKET_T connection;
static char **items;
static int ticker, silent_ms;

static void finish(void) {
  hushset_free(run);
  run = NULL;
  emscripten_clear_interval(ticker);
  emscripten_websocket_close(connection, 1000, "");
}

static void print_matches(void) {
  size_t count;
  const char *marks = hushset_field(run, "marks", &count);
  for (size_t position = 0; position < count; position++) {
    if (marks[position] == 1) puts(items[position]);
  }
}

/* Steps until it needs the peer. A page with large sets would also yield after some milliseconds. */
static void pump(void) {
  while (run) {
    size_t length;
    int step = hushset_step(run);
    if (step == HUSHSET_NEED_INPUT) return;
    if (step == HUSHSET_SEND) {
      const uint8_t *bytes = hushset_output(run, &length);
      emscripten_websocket_send_binary(connection, (void *)bytes, length);
    } else if (step == HUSHSET_DONE) {
      print_matches();
      finish();
    } else if (step == HUSHSET_FAILED) {
      fprintf(stderr, "%s: %s\n", hushset_field(run, "code", NULL), hushset_field(run, "message", NULL));
      finish();
      emscripten_force_exit(EXIT_FAILURE);
    }
  }
}

/* The library has no clock, so the timeout and the keep-alives are ours. */
static void tick(void *unused) {
  silent_ms += TICK_MS;
  if (silent_ms >= TIMEOUT_MS) hushset_abort(run, "TIMEOUT");
  hushset_keep_alive(run);
  pump();
}

static bool on_open(int type, const EmscriptenWebSocketOpenEvent *event, void *unused) {
  ticker = emscripten_set_interval(tick, TICK_MS, NULL);
  pump();
  return true;
}

static bool on_message(int type, const EmscriptenWebSocketMessageEvent *event, void *unused) {
  silent_ms = 0;
  hushset_feed(run, event->data, event->numBytes);
  pump();
  return true;
}

static bool on_close(int type, const EmscriptenWebSocketCloseEvent *event, void *unused) {
  hushset_feed_end(run);
  pump();
  return true;
}

static bool on_error(int type, const EmscriptenWebSocketErrorEvent *event, void *unused) {
  return true; /* The close event follows. */
}

int main(int argc, char **argv) {
  if (argc < 2) return fputs("usage: main URL ITEM...\n", stderr), EXIT_FAILURE;
  const char *options[] = {"operation", "intersect", "role", "receiver", NULL};
  items = argv + 2;
  run = hushset_new();
  hushset_open(run, TIMEOUT_MS, NULL);
  hushset_prepare(run, options);
  for (int index = 0; index < argc - 2; index++) {
    uint32_t length = strlen(items[index]);
    hushset_add_items(run, items[index], &length, 1, 1);
  }
  hushset_start(run);

  EmscriptenWebSocketCreateAttributes attributes = {.url = argv[1]};
  connection = emscripten_websocket_new(&attributes);
  emscripten_websocket_set_onopen_callback(connection, NULL, on_open);
  emscripten_websocket_set_onmessage_callback(connection, NULL, on_message);
  emscripten_websocket_set_onclose_callback(connection, NULL, on_close);
  emscripten_websocket_set_onerror_callback(connection, NULL, on_error);
  emscripten_exit_with_live_runtime();
}
