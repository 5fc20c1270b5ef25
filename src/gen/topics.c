#include "gen/topics.h"

#include "gen/rules.h"

const struct topic topics[] = {
    {"rules", generate_rules},
    {NULL, NULL},
};
