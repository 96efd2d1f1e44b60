/* Bots play a game through libgrandfront, and its digest is printed. Usage: play GAME VARIANT SEED ROUNDS
 * A real frontend would use a JSON library; these few replies are simple enough to search. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "grandfront.h"

/* The reply to a request, which the caller frees. An error ends the program. */
static char *call(const char *method, const char *params)
{
    char request[1024];
    snprintf(request, sizeof request, "{\"jsonrpc\":\"2.0\",\"id\":1,\"method\":\"%s\",\"params\":%s}", method, params);
    char *reply = grandfront_call(request);
    if (!strstr(reply, "\"result\":")) {
        fprintf(stderr, "%s\n", reply);
        exit(1);
    }
    return reply;
}

int main(int count, char **arguments)
{
    char params[512], id[64] = "", digest[128] = "";

    if (count != 5) {
        fprintf(stderr, "usage: %s GAME VARIANT SEED ROUNDS\n", arguments[0]);
        return 2;
    }
    if (!grandfront_open(getenv("GRANDFRONT_PYTHON"))) { /* NULL: the interpreter that built the library */
        fprintf(stderr, "%s\n", grandfront_call(""));    /* the reply says why */
        return 1;
    }

    snprintf(params, sizeof params, "{\"game\":\"%s\",\"variants\":[\"%s\"],\"seed\":\"%s\",\"max_rounds\":%s}",
             arguments[1], arguments[2], arguments[3], arguments[4]);
    char *reply = call("new_game", params);
    sscanf(strstr(reply, "\"id\":\""), "\"id\":\"%63[^\"]", id);
    snprintf(params, sizeof params, "{\"id\":\"%s\"}", id);

    while (!strstr(reply, "\"waiting_for\":null")) {
        grandfront_free(reply);
        reply = call("bot", params);
    }
    grandfront_free(reply);

    reply = call("digest", params);
    sscanf(strstr(reply, "\"digest\":\""), "\"digest\":\"%127[^\"]", digest);
    grandfront_free(reply);
    puts(digest);
    return 0;
}
