/* What a bot written in C defines. Build it as a shared library, and seat it with --bot SIDE=./mybot.so. */
#ifndef GRANDFRONT_BOT_H
#define GRANDFRONT_BOT_H

#include <stdint.h>

#define GRANDFRONT_BOT_ABI 1

#ifdef __cplusplus
extern "C" {
#endif

/* A decision to answer. It and its texts, which are UTF-8, last until grandfront_bot_choose returns, and are for that
 * thread alone. Later releases may add members at the end. */
typedef struct grandfront_question grandfront_question;
struct grandfront_question {
    const char *power; /* "Germany" */
    const char *kind;  /* "purchase" */
    uint64_t random;   /* take all luck from this, or games cannot be played again from their seeds */

    /* The power's view as JSON, with the decision and its legal answers. */
    const char *(*view)(const grandfront_question *question);

    /* 1 if the rules would accept an action, and 0 if not. */
    int (*allows)(const grandfront_question *question, const char *action);
};

/* Return GRANDFRONT_BOT_ABI. */
int grandfront_bot_abi(void);

/* Return an action, as text ("buy 2 tanks") or as JSON, or NULL for the decision's default. The engine copies it at
 * once and never frees it. *memory is yours, for one power in one game; it starts as NULL. */
const char *grandfront_bot_choose(const grandfront_question *question, void **memory);

/* Optional. Release a memory that is not NULL, some time after its game. */
void grandfront_bot_forget(void *memory);

#ifdef __cplusplus
}
#endif

#endif
