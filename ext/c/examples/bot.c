/* A bot that spends all its money on infantry or on tanks, by turns, and otherwise takes the default. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "grandfront_bot.h"

struct memory {
    int wants_tanks;
    char order[64]; /* an answer must outlive the call */
};

int grandfront_bot_abi(void)
{
    return GRANDFRONT_BOT_ABI;
}

const char *grandfront_bot_choose(const grandfront_question *question, void **kept)
{
    struct memory *memory = *kept;
    if (!memory) {
        if (!(memory = *kept = calloc(1, sizeof *memory)))
            return NULL;
        memory->wants_tanks = question->random % 2;
    }
    if (strcmp(question->kind, "purchase") != 0)
        return NULL;

    for (int count = 20; count > 0; count--) {
        snprintf(memory->order, sizeof memory->order, "buy %d %s", count, memory->wants_tanks ? "tanks" : "infantry");
        if (question->allows(question, memory->order))
            return memory->order;
    }
    memory->wants_tanks = !memory->wants_tanks;
    return NULL;
}

void grandfront_bot_forget(void *memory)
{
    free(memory);
}
