#include "gen/topics.h"

#include "gen/rules.h"
#include "gen/socs.h"

const struct topic topics[] = {
    {"rules", generate_rules},
    {"socs", generate_socs},
    {NULL, NULL},
};
